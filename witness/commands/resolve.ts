import { counted, shellWord } from '../../src/base/wording.js';
import type { ResolveResult } from '../../src/resolve/resolve.js';
import { command } from '../command.js';
import { FILES, key } from '../options.js';
import { failed, type Line, passed } from '../render/terminal.js';

export const resolve = command({
  name: 'resolve',
  summary: 'Mend the fix list, history and manifest after a merge, rebase, cherry-pick or revert',
  options: {
    base: { type: 'string', describe: 'Also put back the history entries that this branch had from that revision' },
    key,
    ...FILES,
  },
  example: 'resolve --base origin/main',
  run: async (args) => (await import('../../src/resolve/resolve.js')).resolve(args),
  text: render,
});

function render({ ok, conflicts, restored, manifest, written }: ResolveResult): Line[] {
  if (!ok) {
    return [
      ...conflicts.map((id) => failed(`${id} was changed on both sides. Keep one of its two entries in the fix list.`)),
      failed('Not resolved yet. Settle this, then run `witness resolve` again.'),
    ];
  }
  if (written.length === 0) return [passed('There was nothing to change.')];
  return [
    passed(
      `${counted(restored, 'entry', 'entries')} put back in the history${manifest ? `; manifest ${manifest}` : ''}`,
    ),
    `Next, from the root: git add ${written.map(shellWord).join(' ')}`,
  ];
}
