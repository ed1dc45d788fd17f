import { counted, shellWord } from '../../src/base/wording.js';
import type { ScanOptions, ScanResult } from '../../src/scan/scan.js';
import type * as Wording from '../../src/scan/wording.js';
import { command } from '../command.js';
import { fixes, grep, root, sinceRevision } from '../options.js';
import { failed, type Line, marked, notable, paragraphs, passed } from '../render/terminal.js';

const MOST_NOTICES = 10;

export const scan = command({
  name: 'scan',
  summary: 'Find work that a later commit took back; needs no set-up',
  options: {
    base: { type: 'string', describe: 'Ask only whether the commits since this base take back earlier work' },
    since: sinceRevision,
    grep,
    all: {
      type: 'boolean',
      describe: 'Also show ordinary, announced and repaired undos, and generated and lock files',
    },
    strict: { type: 'boolean', describe: 'Fail on undos that look deliberate, too' },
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
  { ok, commits, lost, hidden, added }: ScanResult,
  { add, all, base }: ScanOptions,
  words: typeof Wording,
): Line[] {
  const losses = words.byUndoer(lost);
  const [failing = [], notices = []] = [true, false].map((wanted) => losses.filter(([{ fails }]) => fails === wanted));
  const shown = all ? notices : notices.slice(0, MOST_NOTICES);
  const more = (hidden ?? 0) + notices.slice(shown.length).flat().length;
  const tally = [
    `${failing.length} undone`,
    ...(notices.length > 0 ? [`${notices.length} to read`] : []),
    `${counted(commits, 'commit')} scanned`,
  ];
  return paragraphs(
    marked(failed, failing.map(words.describeLoss)),
    marked(notable, shown.map(words.describeLoss)),
    base === undefined || failing.every(([{ announced }]) => announced) ? [] : [words.MEANT],
    [
      add === true && passed(`registered ${counted(added.length, 'intact fix', 'intact fixes')}`),
      (ok ? passed : failed)(tally.join(' · ')),
      ...(more > 0
        ? [`${more} more hidden. Run: witness scan ${base === undefined ? '' : `--base ${shellWord(base)} `}--all`]
        : []),
      add === true &&
        !ok &&
        'The exit status is 1 because of the undone work above. The fixes that are intact were registered.',
    ],
  );
}
