import { isText } from '../../source/role.js';
import { IMPORT, isMinor, isSameCode } from '../cut/minor.js';
import { DEFINITION } from '../cut/support.js';
import { HALF, LIVES_ON, MOST_LINES_KEPT, NEAR_LINES, TRACES } from '../thresholds.js';
import { type Edits, holdsAll, keyOf, phrasesIn, shareOf } from './edits.js';
import type { Contact } from './line-index.js';
import { isGuard, linesOf, type Reversal, reversedBy, standingLines } from './reversal.js';
import { type Spot, shownOf, traceOf } from './spot.js';
import type { Brought, StepFile, StepFiles } from './step.js';

/** `reversals` are of one work. */
export async function exactSpots(
  step: StepFiles,
  file: StepFile,
  contact: Contact,
  reversals: Reversal[],
): Promise<Spot[]> {
  const brought = reversals.some(({ fate, mark }) => fate !== 'undone' || mark.removed.length === 0)
    ? await step.brought()
    : undefined;
  const weighed = reversals.map((one) => ({ ...one, ...survivalOf(one, contact.step, brought) }));
  const total = (of: (one: (typeof weighed)[number]) => number) => weighed.reduce((sum, one) => sum + of(one), 0);
  // A line or two of a larger piece of work are like other lines by chance.
  const isAllGone = total(({ kept, gone }) => kept * gone.length) < TRACES * total(({ gone }) => gone.length);
  const lost: Spot[] = [];
  for (const one of weighed) {
    const { mark, edit, went, came, fate, kept, gone, back } = one;
    if (kept >= LIVES_ON && !isAllGone) continue;
    const isTakenOut = fate === 'undone' && back.length === 0;
    if (isTakenOut && file.after && hasCopy(gone, edit.raw.line, await step.textAfter(file))) continue;
    const isNote = (mark.added[0] ?? mark.removed[0] ?? 0) < 0;
    const [added = '', removed = ''] = [gone, back].map((lines) => [...lines.slice(0, MOST_LINES_KEPT), ''].join('\n'));
    lost.push({
      work: mark.work,
      fate,
      shown: shownOf(file.path, edit, gone, fate === 'replaced' ? edit.raw.added : back),
      lost: added,
      back: removed,
      lines: linesOf(mark),
      share: 0,
      beside: 0,
      isTraceless: kept < TRACES,
      isGuard: kept < TRACES && isGuard(mark) && isGuardedThere(one, contact, brought),
      isMinor:
        !(isTakenOut && (await isStillUsed(gone, step, file))) &&
        !isText(file.path) &&
        (isNote || isSameCode(removed, added) || isMinor({ above: `${edit.raw.above.join('\n')}\n`, removed, added })),
      restores: fate === 'undone' ? reversedBy(mark) : undefined,
      trace: traceOf(file, edit, went, came),
    });
  }
  const [first] = lost;
  const standing = first ? standingLines(first.work, contact, new Set(reversals.map(({ mark }) => mark))) : 1;
  const share = lost.reduce((sum, { lines }) => sum + lines, 0) / standing;
  return lost.map((spot) => ({ ...spot, share }));
}

/** The lines that go and return, and the share of what the work had brought that the step's new code has. */
function survivalOf({ mark, edit, went, came }: Reversal, step: Edits, brought: Brought | undefined) {
  // Work that has been reworded goes under other lines.
  const keys = went.length > 0 ? went : [...edit.gone.keys()].slice(0, mark.added.length);
  const [gone = [], back = []] = [keys, came].map((some) => some.map((key) => step.lineOf(key)));
  const lines = { went: keys, gone, back };
  const elsewhere = back.length === 0 && brought?.keys.size ? brought : undefined;
  const isAlone = edit.come.size <= back.length;
  if (gone.length === 0 || (isAlone && !elsewhere)) return { ...lines, kept: 0 };
  const moved = elsewhere ? shareOf(keys, (key) => elsewhere.keys.has(key)) : 0;
  if (moved >= LIVES_ON) return { ...lines, kept: moved };

  // What its neighbours have too is not its own.
  const around = [...edit.raw.above, ...edit.raw.below, ...mark.neighbours.flatMap((key) => edit.gone.get(key) ?? [])];
  const is = phrasesIn(gone.slice(0, MOST_LINES_KEPT));
  const was = phrasesIn([...(back.length > 0 ? back : [mark.was]), ...around]);
  const [words = [], pairs = []] = (['words', 'pairs'] as const).map((kind) =>
    [...is[kind]].filter((one) => !was[kind].has(one)),
  );
  if (words.length + pairs.length === 0) return { ...lines, kept: isAlone ? 0 : 1 };
  let inPlace = 0;
  if (!isAlone) {
    const here = (mark.added[0] ?? 0) < 0 ? phrasesIn([...edit.come.values()].slice(0, MOST_LINES_KEPT)) : edit.phrases;
    const shares = shareOf(words, (one) => here.words.has(one)) + shareOf(pairs, (one) => here.pairs.has(one));
    inPlace = shares / (pairs.length > 0 ? 2 : 1);
  }
  const reworded = elsewhere && inPlace < LIVES_ON ? shareOf(pairs, (one) => elsewhere.pairs().has(one)) : 0;
  return { ...lines, kept: Math.max(inPlace, moved, reworded) };
}

/** Whether the code that a guard stood beside is still there, at its place or in what the step brings. */
function isGuardedThere({ mark, edit }: Reversal, { step }: Contact, brought: Brought | undefined): boolean {
  const isReworded = (line = '') =>
    shareOf([...phrasesIn([line]).pairs], (one) => brought?.pairs().has(one) === true) >= HALF;
  const livesOn = (key: number) =>
    edit.gone.has(key) && step.isGone(key)
      ? brought?.keys.has(key) || isReworded(edit.gone.get(key))
      : edit.isNear(key);
  return shareOf(mark.neighbours, livesOn) >= HALF;
}

/** What an import binds: `import a.b`, `import a from`, `import { a }`, `from b import a`, `const a = require`, or Go's `"b/a"`. */
const BOUND =
  /^\s*(?:(?:from \S+ )?import (?:static |type |\{ *|\* as )?|const \{? *(?=.*require\())(?:[\w.]+\.)?(\w+)(?!.* as )|^\s*"(?:.*\/)?(\w+)"$/;

/** An import matters while its name is in use, and nothing else provides it. */
async function isStillUsed(gone: string[], step: StepFiles, file: StepFile): Promise<boolean> {
  const names = gone.flatMap((line) => BOUND.exec(line)?.slice(1).join('') ?? []);
  const lines = names.length > 0 ? (await step.textAfter(file)).split('\n') : [];
  return names.some((name) => {
    const uses = lines.filter(
      (line) => line.includes(name) && new RegExp(`(?<![\\w.])${name}\\b`).test(line) && keyOf(line) !== 0,
    );
    const isUse = (line: string) => new RegExp(`${name}[.(]`).test(line);
    const provides = (line: string) =>
      IMPORT.test(line.trim()) ||
      /^\s*\w+,?$/.test(line) ||
      new RegExp(`(?:def|func|function|class|const) ${name}\\b`).test(line);
    return uses.some(isUse) && !uses.some(provides);
  });
}

/** Whether the same code stands a few lines away or, if it defines something at the top, anywhere in the file. */
export function hasCopy(gone: string[], line: number, text: string): boolean {
  if (gone.length === 0 || !gone.every((one) => text.includes(one.trim().replace(/[;,]$/, '')))) return false;
  const isAnywhere = DEFINITION.test(gone[0] ?? '') && /^\s{0,4}(?!const|var)\S|^\S/.test(gone[0] ?? '');
  const [lines, reach] = [text.split('\n'), NEAR_LINES + gone.length];
  const near = isAnywhere ? lines : lines.slice(Math.max(0, line - 1 - reach), line + reach);
  return holdsAll(near, gone);
}
