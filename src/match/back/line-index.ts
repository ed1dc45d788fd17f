// One index from lines to the earlier commits that wrote or removed them. It says which of those a step has touched,
// and decides nothing.
import { lex, wordsOf } from '../code/tokens.js';
import { HALF, KEPT_TEXT, LONGEST_LINEAGE, MOST_WRITERS, SHORT_LINE, TELLING_LINES } from '../thresholds.js';
import { type Edit, type Edits, type Lines, shareOf } from './edits.js';

/** What one commit did to one file. */
export interface Work {
  commit: string;
  /** The file's name then. */
  path: string;
  life: FileLife;
  /** Greater for a later commit. */
  order: number;
  /** It made the file, or deleted it. */
  isWholeFile: boolean;
  marks: Mark[];
}

/** One edit of some work. Its keys are those of code or, if it changes none, of comments. */
export interface Mark {
  work: Work;
  /** Its first and last lines in that commit's version. */
  first: number;
  last: number;
  removed: number[];
  added: number[];
  neighbours: number[];
  /** How the text of those lines starts. */
  was: string;
  is: string;
  isRearranging: boolean;
}

/** What a step has to do with the marks of one file. */
export interface Contact {
  life: FileLife;
  step: Edits;
  /** Each with the edits that touch it. */
  marks: Map<Mark, Edit[]>;
  /** What the lines that are gone had been before later commits changed them. True where those only reworded them. */
  former: Map<number, boolean>;
  /** Work from this order on is of no account: it comes after the step, or the code had left the file by then. */
  end: number;
}

type Table = Map<number, Mark[]>;
const NONE: Mark[] = [];

function enter(table: Table, keys: number[], mark: Mark): void {
  for (const key of keys) if (!table.get(key)?.push(mark)) table.set(key, [mark]);
}

/** A file through its renames, with the work that it has had. */
export class FileLife {
  /** The newest last. */
  readonly names: string[];
  /** By commit. */
  readonly works = new Map<string, Work>();
  readonly #written: Table = new Map();
  readonly #removed: Table = new Map();
  /** Deleted code may come back with no line as it was, and a diff may show a reordering as a move of either part. */
  readonly #placed: Table = new Map();

  constructor(name: string) {
    this.names = [name];
  }

  record(work: Work, { edits, isGone, isCome }: Edits): void {
    for (const edit of edits) {
      const { raw, isRearranging } = edit;
      const isCode = edit.goneCode + edit.comeCode > 0;
      const [removed, was] = tellingOf(edit.gone, isGone, isCode);
      const [added, is] = tellingOf(edit.come, isCome, isCode);
      if (removed.length + added.length === 0 && !isRearranging) continue;
      const [first, last, neighbours] = [raw.line, raw.line + raw.added.length, edit.neighbours];
      const mark = { work, first, last, removed, added, was, is, neighbours, isRearranging };
      work.marks.push(mark);
      enter(this.#written, added, mark);
      enter(this.#removed, removed, mark);
      if (isRearranging || added.length === 0)
        enter(this.#placed, isRearranging ? edit.near.slice(-12) : neighbours, mark);
    }
    this.works.set(work.commit, work);
  }

  writersOf(key: number): Mark[] {
    return this.#written.get(key) ?? NONE;
  }

  removersOf(key: number): Mark[] {
    return this.#removed.get(key) ?? NONE;
  }

  contactWith(step: Edits, end: number): Contact {
    const contact: Contact = { life: this, step, marks: new Map(), former: new Map(), end };
    for (const edit of step.edits) {
      const touch = (mark: Mark) => {
        const edits = contact.marks.get(mark);
        if (edits?.at(-1) === edit || mark.work.order >= end) return false;
        if (!edits?.push(edit)) contact.marks.set(mark, [edit]);
        return true;
      };
      const follow = (keys: Iterable<number>, before: number, depth: number, isReworded: boolean) => {
        for (const key of keys) {
          if (depth > 0 && !contact.former.get(key)) contact.former.set(key, isReworded);
          const writers = this.writersOf(key);
          const isCommon = writers.length > MOST_WRITERS;
          for (const mark of isCommon && depth > 0 ? NONE : writers) {
            if (isCommon && mark.added.length >= TELLING_LINES) continue;
            if (mark.work.order >= before || !touch(mark) || isCommon || depth === LONGEST_LINEAGE) continue;
            const former = formerOf(mark, (one) => edit.gone.has(one) || contact.former.has(one), step);
            if (former.length > 0) follow(former, mark.work.order, depth + 1, isReworded && rewords(mark));
          }
        }
      };
      follow(edit.gone.keys(), end, 0, true);
      for (const key of edit.come.keys()) for (const mark of this.removersOf(key)) touch(mark);
      for (const key of edit.isRearranging ? edit.near : edit.comeCode > edit.goneCode ? edit.neighbours : [])
        for (const mark of this.#placed.get(key) ?? NONE) touch(mark);
    }
    return contact;
  }
}

/** The lines that a mark has replaced with lines which are gone. As many on both sides stand for each other in turn. */
function formerOf({ removed, added }: Mark, isGone: (key: number) => boolean, step: Edits): number[] {
  if (removed.length === 0) return removed;
  const areInTurn = removed.length === added.length;
  if (!areInTurn && !added.every(isGone)) return [];
  return removed.filter((key, at) => (!areInTurn || isGone(added[at] as number)) && !step.isCome(key));
}

export function rewords(mark: Mark & { rewords?: boolean }): boolean {
  if (mark.rewords !== undefined) return mark.rewords;
  const now = wordsOf(lex(mark.is));
  mark.rewords = shareOf([...wordsOf(lex(mark.was))], (word) => now.has(word)) >= HALF;
  return mark.rewords;
}

/** A line such as `else {`, or one that has only moved within the file, counts only where there is no other. */
function tellingOf(lines: Lines, isOwn: (key: number) => boolean, isCode: boolean): [keys: number[], text: string] {
  let [keys, texts, best, length] = [[] as number[], [] as string[], 0, 0];
  for (const [key, line] of lines) {
    const text = line.trim();
    const worth = key < 0 && (isCode || !isOwn(key)) ? -1 : 2 * Number(isOwn(key)) + Number(text.length > SHORT_LINE);
    if (worth > best) [keys, texts, best, length] = [[], [], worth, 0];
    if (worth < best) continue;
    keys.push(key);
    if (length < KEPT_TEXT) texts.push(text);
    length += text.length;
  }
  // Joined, they no longer keep the patch alive from which they were cut.
  return [keys, texts.length > 0 ? [...texts, ''].join('\n') : ''];
}

export class LineIndex {
  readonly files = new Map<string, FileLife>();
  readonly works = new Map<string, Work[]>();

  lifeOf(path: string): FileLife {
    const file = this.files.get(path) ?? new FileLife(path);
    this.files.set(path, file);
    return file;
  }

  /** A commit may come in parts, and a part twice. */
  record(part: Omit<Work, 'life' | 'marks'>, edits: Edits): void {
    const [life, works] = [this.lifeOf(part.path), this.works.get(part.commit) ?? []];
    if (life.works.has(part.commit)) return;
    const work = { ...part, life, marks: [] };
    life.record(work, edits);
    works.push(work);
    this.works.set(part.commit, works);
  }

  /** The old name stays known, since a side branch may still change the file under it. */
  rename(from: string, to: string): void {
    const file = this.lifeOf(from);
    file.names.push(to);
    this.files.set(to, file);
  }
}
