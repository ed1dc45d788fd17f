// `cargo test`, read from what libtest prints.
import { copyFileSync, existsSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { foldersAbove, inUserTree, type Job, type Reported, type Runner, type Site, unexplained } from './runner.js';

const MARK = /^\s*#\[(?:\w+::)*(?:test|rstest|test_case)\b/m;
const RESULT = /^test (\S+)(?: - should panic)? \.\.\. (ok|FAILED|ignored)/gm;
const OUTCOMES: Record<string, Reported['outcome']> = { ok: 'passed', FAILED: 'failed', ignored: 'skipped' };

const crateOf = (site: Site) => foldersAbove(site).find((folder) => existsSync(join(folder, 'Cargo.toml')));

/** The file's crate, the targets that may compile it, and the module that it is there. */
function placeOf(job: Job) {
  const crate = crateOf(job) ?? job.root;
  const [top, ...names] = relative(crate, join(job.root, job.file)).replace(/\.rs$/, '').split(sep);
  const [first = '', second = ''] = names;
  const modules = (from: number) => names.slice(from).filter((name) => !/^(?:lib|main|mod)$/.test(name));
  if (top === 'src' && first === 'bin') return { crate, targets: ['--bin', second], module: modules(2) };
  if (top === 'src') {
    const hasLibrary = first !== 'main' && existsSync(join(crate, 'src/lib.rs'));
    return { crate, targets: [hasLibrary ? '--lib' : '--bins'], module: modules(0) };
  }
  const isTarget = names.length === 1 || existsSync(join(crate, 'tests', first, 'main.rs'));
  return { crate, targets: ['--test', isTarget ? first : '*'], module: modules(isTarget ? 1 : 0) };
}

export const cargo: Runner = {
  name: 'cargo test',
  usesPackages: false,
  owns: (site) =>
    site.file.endsWith('.rs') &&
    (MARK.test(site.text) || /(?:^|\/)tests\/[^/]*$/.test(site.file)) &&
    crateOf(site) !== undefined,

  command(job) {
    const { crate, targets, module } = placeOf(job);
    // A library's lock file is often ignored, and without it Cargo would ask the registry.
    for (const lock of foldersAbove(job).map((folder) => join(folder, 'Cargo.lock')))
      if (!existsSync(lock) && existsSync(inUserTree(job, lock))) copyFileSync(inUserTree(job, lock), lock);
    const filter = module.length > 0 ? [`${module.join('::')}::`] : [];
    const argv = ['cargo', 'test', '--color=never', '--no-fail-fast', ...targets, '--', '--format=pretty', ...filter];
    return { argv, cwd: crate, env: { RUST_TEST_NOCAPTURE: undefined } };
  },

  async read(job, execution) {
    const printed = execution.stdout.kept.toString();
    const all = [...printed.matchAll(RESULT)].map(([, name = '', result = '']): Reported => {
      const output = printed.split(`---- ${name} stdout ----\n`)[1]?.split(/^(?:---- |failures:$)/m)[0];
      const detail = output?.replace(/^\s*thread .*\n/, '');
      return { chain: name.split('::'), outcome: OUTCOMES[result] ?? 'not-run', detail };
    });
    // The filter also lets through the modules below the file's, and those whose names end alike.
    const { module, targets } = placeOf(job);
    const isOwn = ({ chain }: Reported) =>
      module.every((name, at) => chain[at] === name) &&
      ((targets[0] === '--test' && !/^\s*(?:pub )?mod \w+;/m.test(job.text)) || job.text.includes(chain.at(-1) ?? ''));
    const errors = execution.stderr.kept.toString().match(/^error.*/gm);
    const trouble = unexplained(all, execution) ? (errors?.join('\n') ?? execution.stderr.tail) : undefined;
    return { tests: all.filter(isOwn), trouble };
  },
};
