import { counted, shellWord } from '../../src/base/wording.js';
import type { ScanResult } from '../../src/fixes/whole/scan-add.js';
import type { ScanOptions } from '../../src/scan/scan.js';
import type * as Wording from '../../src/scan/wording.js';
import { command } from '../command.js';
import { fixes, grep, patch, root, sinceRevision } from '../options.js';
import { failed, type Line, marked, notable, paragraphs, passed } from '../render/terminal.js';

const MOST_NOTICES = 10;

export const scan = command({
  name: 'scan',
  summary: 'Find work that a later commit took back; needs no set-up',
  options: {
    base: { type: 'string', describe: 'Ask only whether the change since this base takes back earlier work' },
    since: sinceRevision,
    grep,
    all: {
      type: 'boolean',
      describe: 'Also show ordinary, announced and repaired undos, and generated and lock files',
    },
    strict: { type: 'boolean', describe: 'Fail on undos that look deliberate, too' },
    add: { type: 'boolean', describe: 'Register the fixes that are still intact' },
    patch,
    fixes,
    root,
  },
  example: 'scan --base origin/main',
  progress: 'Scanning',
  run: async (args) => (await import('../../src/fixes/whole/scan-add.js')).scan(args),
  output: async (result) => (result.patch ? (await import('../render/patch.js')).patchOutput(result) : {}),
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
    base === undefined || failing.every(([{ announced }]) => announced) ? [] : [words.MEANT, words.mending(base)],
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
