// Run once, by the build, in a folder of its own. V8 compiles a function when it is first called, so this calls those
// that must start quickly, and then keeps their code.
import { spawnSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import v8 from 'node:v8';
import { load, scripts } from './load.js';

// V8 rejects code that was kept under other flags than those it runs with, and some commands set one as they go.
v8.setFlagsFromString = () => {};

async function run(...commands: string[]): Promise<void> {
  for (const argv of commands.map((command) => command.split(' '))) await load(argv[0]).start([...argv, '--root', '.']);
}

function commit(): void {
  spawnSync('git', ['add', '-A']);
  spawnSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', 'commit', '-qm', 'fix']);
}

async function warmUp(): Promise<void> {
  writeFileSync('a.js', '/* a */ guard(items); // a\n');
  writeFileSync('spec.md', '## Acceptance Criteria\n- AC-1: Given a, when b, then c\n');
  writeFileSync(
    'witness.config.json',
    JSON.stringify({ commands: [{ name: 'test', argv: ['git', 'grep', 'lost', 'a.js'] }] }),
  );
  await run('add --help', '--get-yargs-completions add');
  spawnSync('git', ['init', '-q']);
  // Without Git, commands would work on any repository that this folder lies in. They then start more slowly.
  if (existsSync('.git')) {
    await run('add A --file a.js --marker guard(items)', 'regen', 'verify', 'verify --json');
    commit();
    writeFileSync('a.js', '/* a */ guard(items); // a\ncheck(limit);\n');
    commit();
    await run('add B --from HEAD', 'regen', 'verify', 'scan --base HEAD~');
    commit();
    writeFileSync('a.js', '/* a */ guard(items); // a\ncheck(limit, most);\n');
    spawnSync('git', ['add', '-A']);
    await run('hook pre-commit', 'hook commit-msg spec.md');
    await run('baseline', 'flow start a --spec spec.md', 'spec approve spec.md');
    writeFileSync('a.test.js', 'check();\n');
    await run('flow red', 'flow phase phase6_implement');
    writeFileSync('a.js', 'lost();\n');
    await run(
      'regen',
      'history regressions',
      'history regressions --recorded',
      'ci --base HEAD',
      'diff',
      'hook claude',
    );
  }
  for (const [cache, script] of scripts) writeFileSync(cache, script.createCachedData());
  process.exitCode = 0;
}

warmUp();
