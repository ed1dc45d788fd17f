import { counted } from '../../src/base/wording.js';
import type { LostFix, ScanOptions, ScanResult } from '../../src/scan/scan.js';
import type * as Wording from '../../src/scan/wording.js';
import { command } from '../command.js';
import { fixes, grep, root, sinceRevision } from '../options.js';
import { failed, type Line, marked, notable, paragraphs, passed } from '../render/terminal.js';

export const scan = command({
  name: 'scan',
  summary: 'Find fixes that a later commit undid; needs no set-up',
  options: {
    base: { type: 'string', describe: 'Ask only whether the commits since this base undo an earlier fix' },
    since: sinceRevision,
    grep,
    all: {
      type: 'boolean',
      describe: 'Also show announced and repaired losses, replaced guards, and generated and lock files',
    },
    add: { type: 'boolean', describe: 'Register the fixes that are still intact' },
    fixes,
    root,
  },
  example: 'scan --base origin/main',
  progress: 'Scanning',
  run: async (args) => (await import('../../src/scan/scan.js')).scan(args),
  text: async (result, args) => render(result, args, await import('../../src/scan/wording.js')),
});

function render(
  { ok, commits, fixes, lost, hidden, added }: ScanResult,
  { add, base }: ScanOptions,
  words: typeof Wording,
): Line[] {
  const isAlarming = ({ stillLost, announced, rewritten }: LostFix) => stillLost && !announced && !rewritten;
  const among =
    base === undefined
      ? `${counted(fixes, 'fix', 'fixes')} in ${counted(commits, 'commit')}`
      : `${counted(commits, 'commit')} against ${counted(fixes, 'earlier fix', 'earlier fixes')} of their files`;
  return paragraphs(
    lost.flatMap((one) => marked(isAlarming(one) ? failed : notable, [words.describeUndone(one)])),
    ok || base === undefined ? [] : [words.MEANT],
    [
      add === true && passed(`registered ${counted(added.length, 'intact fix', 'intact fixes')}`),
      (ok ? passed : failed)(`${lost.length} undone · ${among}`),
      ...(hidden ? [`${hidden} more hidden. Run: witness scan --all`] : []),
      add === true &&
        !ok &&
        'The exit status is 1 because of the undone fixes above, which were not registered. The others were.',
    ],
  );
}
