// Each command on a real repository, through the command line and through the library. Only with --tree.
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { git, job, library, nodeStart, witness } from './measure.mjs';

/** Commits. The questions are about the newest so many. */
const SPAN = 200;

export function* real(scratch, _scale, { tree }) {
  if (!tree) return;
  git(scratch, 'clone', '-q', '--shared', tree, 'clone');
  const cwd = join(scratch, 'clone');
  const older = git(cwd, 'rev-list', '--first-parent', `-${SPAN}`, 'HEAD').split('\n').at(-1);
  const fix = git(cwd, 'log', '-1', '--no-merges', '--format=%H', '-i', '--grep=^fix', older);
  const tags = git(cwd, 'tag', '--sort=-creatordate').split('\n').slice(0, 20);
  const commit = (message) =>
    git(cwd, '-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', 'commit', '-qm', message);

  /** What a command finds is not known beforehand, so it must only come to an answer. */
  function* both(args, call, options, against = nodeStart, unit = 'node -e 0') {
    const name = args
      .filter((word) => !tags.includes(word) && word !== '--in')
      .join(' ')
      .replace(/[0-9a-f]{40}/g, '…');
    const ours = witness(cwd, args, { status: args[0] === 'contains' ? [0, 1, 2] : [0, 1] });
    yield { name, ours, against, unit };
    yield { name: 'the same, in the library', ours: library(cwd, call, options), against, unit };
  }
  const log = (range) => [job(cwd, ['git', 'log', '-p', '-U0', range]), 'git log -p'];

  yield* both(['scan'], 'scan', {}, ...log('HEAD'));
  yield* both(['scan', '--base', 'HEAD~'], 'scan', { base: 'HEAD~' });
  yield* both(['contains', fix, '--in', ...tags], 'contains', { fix, in: tags });
  yield* both(['backports', 'HEAD', older], 'backports', { from: 'HEAD', to: [older] }, ...log(`${older}..`));
  yield* both(['regen', '--track', '--dry-run'], 'regen', { track: true, dryRun: true }, ...log('HEAD'));

  witness(cwd, ['regen', '--track']).work();
  git(cwd, 'add', '-A');
  commit('Sign the fixes');
  yield* both(['regen', '--track'], 'regen', { track: true });
  yield* both(['verify'], 'verify', {});
  yield* both(['history', 'regressions'], 'historyRegressions', {});
  yield* both(['history', 'audit'], 'historyAudit', {});
  yield* both(['list'], 'listFixes', {});
  yield* both(['report', '--out', '../report.html'], 'report', { out: '../report.html' });
  yield* both(['baseline'], 'baseline', {});

  appendFileSync(join(cwd, git(cwd, 'diff-tree', '-r', '--name-only', '--no-commit-id', fix).split('\n').at(-1)), '\n');
  writeFileSync(join(cwd, 'notes.txt'), 'A note\n');
  yield* both(['diff'], 'diff', {});
  yield* both(['scope'], 'scope', {});
  yield* both(['ci', '--base', 'HEAD'], 'ci', { base: 'HEAD' });
}
