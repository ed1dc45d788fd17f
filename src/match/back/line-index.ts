// One index from lines to the earlier commits that wrote or removed them. It says which of those a step may have taken
// back, and decides nothing: the verdict costs a hundred times as much, and is asked of these alone.
import { once } from '../../base/memo.js';
import { detached } from '../../source/text.js';
import { lex } from '../code/tokens.js';
import { HALF, MOST_LINES_OF_WORK, SHORT_LINE, TELLING_TEXT } from '../thresholds.js';
import type { Edit, Edits, Lines } from './edits.js';

const GUARD_WORD = /\b(?:if|unless|assert\w*|try|finally|catch|except|defer)\b/g;
/** Of a long edit, an undo is bound to touch one of its longest lines. */
const MOST_KEPT_LINES = 12;

/** What one commit did to one file. `path` is the file's name then. */
export interface Work {
  commit: string;
  path: string;
}

/** One edit of some work. */
interface Mark {
  work: Work;
  /** Its first and last lines in that commit's version. */
  first: number;
  last: number;
  removed: number[];
  added: number[];
  neighbours: number[];
  /** The text of those lines. */
  was: string;
  is: string;
  isRearranging: boolean;
}

/**
 * - `undone`: the old code seems to be back.
 * - `rearranged`: lines that it moved or indented are moved or indented again.
 * - `disabled`: its lines stand in a comment now, or out of reach.
 * - `taken`: the work goes along with the code around it, which may come back unfixed in another place.
 * - `replaced`: a guard gives way to other code.
 */
export interface Lead {
  kind: 'undone' | 'rearranged' | 'disabled' | 'taken' | 'replaced';
  mark: Mark;
}

/** Whether a change only inserts, or brings a new condition or handler. */
export function isGuard(removed: string, added: string): boolean {
  return removed === '' || (added.match(GUARD_WORD)?.length ?? 0) > (removed.match(GUARD_WORD)?.length ?? 0);
}

const shareOf = (keys: number[], among: { has(key: number): boolean }) =>
  keys.reduce((count, key) => count + Number(among.has(key)), 0) / (keys.length || 1);

/** A file through its renames, with the work that it has had. */
export class FileLife {
  /** The newest last. */
  readonly names: string[];
  readonly works: Work[] = [];
  readonly #byLine = new Map<number, Mark[]>();

  constructor(name: string) {
    this.names = [name];
  }

  record(work: Work, { edits }: Edits): void {
    if (edits.reduce((lines, { gone, come }) => lines + gone.size + come.size, 0) > MOST_LINES_OF_WORK) return;
    const marks = edits.filter(({ gone, come, isRearranging }) => isRearranging || gone.size + come.size > 0);
    if (marks.length > 0) this.works.push(work);
    for (const { raw, gone, come, near, neighbours, isRearranging } of marks) {
      const [[removed, was], [added, is]] = [longestOf(gone), longestOf(come)];
      const mark = {
        work,
        first: raw.line,
        last: raw.line + raw.added.length,
        removed,
        added,
        was,
        is,
        neighbours: neighbours(),
        isRearranging,
      };
      // A diff may show a reordering as a move of either part.
      for (const key of isRearranging ? [...near()].slice(-MOST_KEPT_LINES) : [...removed, ...added])
        if (!this.#byLine.get(key)?.push(mark)) this.#byLine.set(key, [mark]);
    }
  }

  /** For a line that no longer runs. */
  leadsTo(key: number): Lead[] {
    return (this.#byLine.get(key) ?? []).flatMap((mark): Lead | [] =>
      mark.added.includes(key) ? { kind: 'disabled', mark } : [],
    );
  }

  leadsIn(step: Edits): Lead[] {
    const leads: Lead[] = [];
    for (const edit of step.edits) {
      const [touched, pairs] = [new Set<Mark>(), once(() => pairsIn([...edit.come.values()].join('\n')))];
      for (const keys of edit.isRearranging ? [edit.near()] : [edit.gone.keys(), edit.come.keys()])
        for (const key of keys) for (const mark of this.#byLine.get(key) ?? []) touched.add(mark);
      for (const mark of touched) {
        const kind = leadTo(mark, edit, step, pairs);
        if (kind) leads.push({ kind, mark });
      }
    }
    return leads;
  }
}

/** A line such as `end` or `else {` counts only where there is no other. */
function longestOf(lines: Lines): [keys: number[], text: string] {
  const all = [...lines]
    .map(([key, line]) => ({ key, line: line.trim() }))
    .sort((a, b) => b.line.length - a.line.length);
  const kept = all.filter(({ line }, at) => at === 0 || (at < MOST_KEPT_LINES && line.length > SHORT_LINE));
  return [kept.map(({ key }) => key), kept.length > 0 ? detached(kept.map(({ line }) => line).join('\n')) : ''];
}

function leadTo(mark: Mark, edit: Edit, step: Edits, pairs: () => Set<number>): Lead['kind'] | undefined {
  const { removed, added, neighbours, was, is } = mark;
  const isAtItsPlace = neighbours.length === 0 || shareOf(neighbours, edit.near()) >= HALF;
  if (mark.isRearranging && edit.isRearranging) return isAtItsPlace ? 'rearranged' : undefined;
  if (!isAtItsPlace && was.length + is.length < TELLING_TEXT) return undefined;
  const isGone = shareOf(added, step.gone) >= HALF && shareOf(added, edit.gone) > 0;
  const back = shareOf(removed, step.come);
  // The work's own lines may have been reworded since.
  const isReplacing = isAtItsPlace && (added.length === 0 || edit.gone.size > 0);
  if (back >= HALF && (isGone || isReplacing || (back === 1 && added.length === 0))) return 'undone';
  // Deleted code may come back in other words, with only a line or two as they were.
  if (!isGone) return added.length === 0 && back > 0 && isNearerOld(mark, pairs()) ? 'undone' : undefined;
  const along = shareOf(neighbours, edit.gone);
  if (along > HALF) return 'taken';
  // Lines that were only added are undone by an edit that takes away, and not by one that replaces them.
  const closesUp =
    edit.gone.size - edit.come.size >= shareOf(added, edit.gone) * added.length && (edit.come.size <= 1 || along === 0);
  if (removed.length === 0 ? closesUp : isNearerOld(mark, pairs())) return 'undone';
  return isGuard(was, is) ? 'replaced' : undefined;
}

/** Whether code that left its place turns up in these edits without the work. */
export function comesUnfixed({ mark: { removed, added, neighbours } }: Lead, { edits }: Edits): boolean {
  const isUnfixed = ({ gone, come }: Edit) =>
    removed.length > 0
      ? shareOf(removed, come) >= HALF
      : shareOf(neighbours, come) > HALF || shareOf(added, gone) >= HALF;
  return edits.some(
    (edit) => isUnfixed(edit) && shareOf(added, edit.come) < HALF && shareOf(neighbours, edit.near()) > HALF,
  );
}

/** Old code that comes back in another layout, or with a name changed, has most of its pairs of tokens still. */
function isNearerOld({ was, is }: Mark, now: Set<number>): boolean {
  const [old, fixed] = [pairsIn(was), pairsIn(is)];
  const own = (some: Set<number>, others: Set<number>) => [...some].filter((pair) => !others.has(pair));
  return (
    shareOf([...old], now) >= HALF && shareOf(own(old, fixed), now) >= Math.max(HALF, shareOf(own(fixed, old), now))
  );
}

function pairsIn(text: string): Set<number> {
  const { ids } = lex(text);
  return new Set([...ids, 0].map((id, at) => (Math.imul(ids[at - 1] ?? 0, 31) + id) >> 2));
}

export class LineIndex {
  readonly files = new Map<string, FileLife>();

  lifeOf(path: string): FileLife {
    const file = this.files.get(path) ?? new FileLife(path);
    this.files.set(path, file);
    return file;
  }

  /** The old name stays known, since a side branch may still change the file under it. */
  rename(from: string, to: string): void {
    const file = this.lifeOf(from);
    file.names.push(to);
    this.files.set(to, file);
  }
}
