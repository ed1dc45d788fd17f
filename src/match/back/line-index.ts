// One index from lines to the earlier commits that wrote or removed them. It says which of those a step may have taken
// back, and decides nothing: the verdict costs a hundred times as much, and is asked of these alone.
import { detached } from '../../source/text.js';
import { HALF, LONG_LINE, MOST_LINES_OF_WORK, SHORT_LINE, TELLING_TEXT } from '../thresholds.js';
import { type Edit, type Edits, type Lines, pairsIn } from './edits.js';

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
  around: string;
  isRearranging: boolean;
}

/**
 * - `undone`: the old code seems to be back.
 * - `rearranged`: lines that it moved or indented are moved or indented again.
 * - `disabled`: its lines stand in a comment now, or may be out of reach.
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

  record(work: Work, { edits, ...inFile }: Edits): void {
    if (edits.reduce((lines, { gone, come }) => lines + gone.size + come.size, 0) > MOST_LINES_OF_WORK) return;
    const marks = edits.filter(({ gone, come, isRearranging }) => isRearranging || gone.size + come.size > 0);
    if (marks.length > 0) this.works.push(work);
    for (const { raw, gone, come, near, neighbours, isRearranging } of marks) {
      const [[removed, was], [added, is]] = [longestOf(gone, inFile.gone), longestOf(come, inFile.come)];
      const mark = {
        work,
        first: raw.line,
        last: raw.line + raw.added.length,
        removed,
        added,
        was,
        is,
        around: detached([...raw.above, ...raw.below].map((line) => line.trim().slice(0, LONG_LINE)).join('\n')),
        neighbours: neighbours(),
        isRearranging,
      };
      // A diff may show a reordering as a move of either part.
      // Deleted code may come back with no line as it was, and is then known by its place.
      const own = [...removed, ...(added.length > 0 ? added : mark.neighbours)];
      for (const key of isRearranging ? [...near()].slice(-MOST_KEPT_LINES) : own)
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
      const touched = new Set<Mark>();
      for (const keys of edit.isRearranging ? [edit.near()] : [edit.gone.keys(), edit.come.keys()])
        for (const key of keys) for (const mark of this.#byLine.get(key) ?? []) touched.add(mark);
      for (const key of edit.come.size > edit.gone.size ? edit.neighbours() : [])
        for (const mark of this.#byLine.get(key) ?? []) if (mark.added.length === 0) touched.add(mark);
      for (const mark of touched) {
        const kind = leadTo(mark, edit, step);
        if (kind) leads.push({ kind, mark });
      }
    }
    return leads;
  }
}

/** A line such as `else {`, or one that has only moved within the file, counts only where there is no other. */
function longestOf(lines: Lines, inFile: Set<number>): [keys: number[], text: string] {
  const own = [...lines].filter(([key]) => inFile.has(key));
  const all = (own.length > 0 ? own : [...lines])
    .map(([key, line]) => ({ key, line: line.trim() }))
    .sort((a, b) => b.line.length - a.line.length);
  const kept = all.filter(({ line }, at) => at === 0 || (at < MOST_KEPT_LINES && line.length > SHORT_LINE));
  return [kept.map(({ key }) => key), kept.length > 0 ? detached(kept.map(({ line }) => line).join('\n')) : ''];
}

function leadTo(mark: Mark, edit: Edit, step: Edits): Lead['kind'] | undefined {
  const { removed, added, neighbours, was, is } = mark;
  const isAtItsPlace = neighbours.length === 0 || shareOf(neighbours, edit.near()) >= HALF;
  if (mark.isRearranging && edit.isRearranging) return isAtItsPlace ? 'rearranged' : undefined;
  if (!isAtItsPlace && was.length + is.length < TELLING_TEXT) return undefined;
  const [taken, along] = [shareOf(added, edit.gone), shareOf(neighbours, edit.gone)];
  const isGone = shareOf(added, step.gone) >= HALF && taken > 0;
  const back = shareOf(removed, step.come);
  // The work's own lines may have been reworded since, and a stale copy may differ in more than the work.
  const isReplacing = isAtItsPlace && (added.length === 0 || edit.gone.size > 0);
  if (back >= HALF && (isGone || isReplacing || (back === 1 && added.length === 0))) return 'undone';
  if (taken > 0 && back > 0 && shareOf(removed, edit.come) > 0) return 'undone';
  if (added.length === 0)
    return (back > 0 || isAtItsPlace) && removed.length > 0 && isNearerOld(mark, edit.pairs()) ? 'undone' : undefined;
  if (!isGone) return taken === 1 && along === 0 && isAtItsPlace ? 'disabled' : undefined;
  if (along > HALF) return 'taken';
  // Lines that were only added are undone by an edit that takes away, and not by one that replaces them.
  const closesUp = edit.gone.size - edit.come.size >= taken * added.length && (edit.come.size <= 1 || along === 0);
  if (removed.length === 0 ? closesUp : isNearerOld(mark, edit.pairs())) return 'undone';
  return isGuard(was, is) ? 'replaced' : undefined;
}

/** Whether code that left its place turns up in these edits without the work: as it was, or with names changed. */
export function comesUnfixed({ mark }: Lead, { edits, come: all }: Edits): boolean {
  const { removed, added, neighbours, was, around } = mark;
  if (shareOf(added, all) >= HALF) return false;
  const isUnfixed = ({ gone, come }: Edit) =>
    removed.length > 0
      ? shareOf(removed, come) >= HALF
      : shareOf(neighbours, come) > HALF || shareOf(added, gone) >= HALF;
  const [place, own] = [[...pairsIn(`${around}\n${was}`)], [...pairsIn(mark.is)]];
  const isReworded = ({ come, pairs }: Edit) =>
    come.size > 1 && shareOf(place, pairs()) >= HALF && shareOf(own, pairs()) < shareOf(place, pairs());
  return edits.some((edit) => (isUnfixed(edit) && shareOf(neighbours, edit.near()) > HALF) || isReworded(edit));
}

/** Old code that comes back in another layout, or with a name changed, has most of its pairs of tokens still. */
function isNearerOld({ was, is }: Mark, now: Set<number>): boolean {
  const [old, fixed] = [pairsIn(was), pairsIn(is)];
  const own = (some: Set<number>, others: Set<number>) => [...some].filter((pair) => !others.has(pair));
  return (
    shareOf([...old], now) >= HALF && shareOf(own(old, fixed), now) >= Math.max(HALF, shareOf(own(fixed, old), now))
  );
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
