// Run once, by the build. V8 compiles a function when it is first called, so this calls those that must start quickly,
// in a folder of its own, and then keeps their code.
import { spawnSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import type { Script } from 'node:vm';
import { CACHE, load } from './load.js';

async function warmUp(): Promise<void> {
  const { script, start } = load();
  const run = async (...commands: string[]) => {
    for (const command of commands) await start(command.split(' '));
  };
  writeFileSync('a.js', '/* a */ guard(items); // a\n');
  writeFileSync('spec.md', '## Acceptance Criteria\n- AC-1: Given a, when b, then c\n');
  spawnSync('git', ['init', '-q']);
  await run(
    'add A --file a.js --marker guard(items) --root .',
    'regen --root .',
    'verify --root .',
    'verify --json --root .',
  );
  // Without Git, the other commands would work on any repository that this folder lies in.
  if (!existsSync('.git')) return keep(script);
  await run('baseline');
  spawnSync('git', ['add', '-A']);
  spawnSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', 'commit', '-qm', 'a']);
  await run('flow start a --spec spec.md', 'spec approve spec.md', 'flow phase phase6_implement');
  writeFileSync('a.js', 'lost();\n');
  await run('regen', 'history regressions', 'history regressions --recorded', 'ci --base HEAD', 'diff', 'hook claude');
  keep(script);
}

function keep(script: Script): void {
  writeFileSync(CACHE, script.createCachedData());
  process.exitCode = 0;
}

warmUp();
