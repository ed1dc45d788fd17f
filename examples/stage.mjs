// A temporary repository in which an example types commands, and stops if one does not end as it says.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const CLI = fileURLToPath(new URL('../dist/bin/witness.cjs', import.meta.url));
const home = mkdtempSync(join(tmpdir(), 'witness-example-'));
const cwd = join(home, 'shop');
process.on('exit', () => rmSync(home, { recursive: true, force: true }));

// The example must not depend on the reader's Git settings, nor sign with their keys.
const inherited = Object.entries(process.env).filter(([name]) => !/^(?:GIT|WITNESS|RUFLO)_/.test(name));
const env = {
  ...Object.fromEntries(inherited),
  GIT_CONFIG_GLOBAL: join(home, 'gitconfig'),
  GIT_CONFIG_NOSYSTEM: '1',
  XDG_CONFIG_HOME: home,
};

/** Makes the stage this process's own folder and environment, as the library needs. */
export function enter() {
  process.chdir(cwd);
  for (const name in process.env) if (!(name in env)) delete process.env[name];
  Object.assign(process.env, env);
}

export function say(text) {
  console.log(`\n# ${text}`);
}

export function write(files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }
}

export const read = (path) => readFileSync(join(cwd, path), 'utf8');

export function git(...args) {
  const { status, stdout, stderr } = spawnSync('git', args, { cwd, env, encoding: 'utf8' });
  if (status !== 0) throw new Error(`git ${args.join(' ')} failed: ${stderr}`);
  return stdout.trim();
}

export function node(expected, ...args) {
  console.log(`\n$ node ${args.join(' ')}`);
  const { status } = spawnSync(process.execPath, args, { cwd, env });
  if (status !== expected) throw new Error(`expected exit ${expected}, got ${status}`);
}

export function commit(message, files = {}) {
  write(files);
  git('add', '-A');
  git('commit', '-m', message);
}

export function witness(expected, ...args) {
  console.log(`\n$ witness ${args.map((arg) => (/^[\w./-]+$/.test(arg) ? arg : `'${arg}'`)).join(' ')}`);
  const { status } = spawnSync(process.execPath, [CLI, ...args], { cwd, env, stdio: ['ignore', 'inherit', 'inherit'] });
  if (status !== expected) throw new Error(`expected exit ${expected}, got ${status}`);
  if (status !== 0) console.log(`(exit ${status})`);
}

mkdirSync(cwd);
writeFileSync(env.GIT_CONFIG_GLOBAL, '[user]\nname = Example\nemail = example@example.com\n');
git('init', '-b', 'main');
