// Where a change has taken a marker. In a second file it has moved if the code around it went along, and is only a copy
// if that code stayed.
import { memoized } from '../../base/memo.js';
import type { FileChange } from '../../git/objects.js';
import { type Change, otherName, type Side } from '../../git/renames.js';
import { familyOf, languageOf } from '../../source/languages.js';
import { isData } from '../../source/role.js';
import { Source } from '../../source/source.js';
import { asBytes, type SourceText, textIfReadable } from '../../source/text.js';
import { type FileKind, isReport } from '../../workspace/file-kinds.js';
import { listedFiles } from '../../workspace/file-set.js';
import { keyOf } from '../back/edits.js';
import { canTakeOver, destinations } from '../find/moves.js';
import { Judge } from '../judge.js';
import { FEWEST_LINES, MOST_OF_A_FILE } from '../thresholds.js';
import { holdsIn, livePlaces, type Pattern } from './presence.js';

/** A change whose files are read once for all the markers that it moves. */
export class MarkerMoves {
  readonly change: Change;
  readonly #byPath: Map<string, FileChange>;
  readonly #judge = new Judge();
  readonly #written;
  readonly #texts = { before: this.#textsOn('before'), after: this.#textsOn('after') };

  constructor(change: Change, kindOf: (path: string) => FileKind) {
    [this.change, this.#byPath] = [change, new Map(change.files.map((file) => [file.path, file]))];
    const paths = () => change.files.flatMap(({ path, after }) => (after && kindOf(path) === 'source' ? path : []));
    this.#written = listedFiles(paths, (path) => change.read(this.#byPath.get(path) as FileChange, 'after'));
  }

  text(path: string, side: Side): Promise<SourceText | undefined> {
    return this.#texts[side](path);
  }

  /** The source files that get a text from the change, and that `suit`. `isIn` says whether a file has the text. */
  gainers(
    from: string,
    typed: string,
    isIn: (text: SourceText) => Promise<boolean>,
    suits = (_: SourceText) => true,
  ): Promise<string[]> {
    return destinations(this.#judge, this.#written, {
      from,
      kinds: ['source'],
      suits: (path) => path !== from,
      // Its ends may be parts of longer words.
      texts: [asBytes(typed, { text: '' }).replace(/^[\w$\x80-\xff]+|(?<![\w$\x80-\xff])[\w$\x80-\xff]+$/g, '')],
      isWhole: true,
      lookIn: async (path) => {
        const text = await this.text(path, 'after');
        return text && canTakeOver(from, path, text.text) && (await isIn(text)) && suits(text) ? path : undefined;
      },
      wasIn: async (path) => {
        const file = this.#byPath.get(path);
        const was = file?.before ? file : await otherName(this.change, path, 'before');
        const text = was && was.path !== from ? await this.text(was.path, 'before') : undefined;
        return text !== undefined && isIn(text);
      },
    });
  }

  /**
   * The one source file that the change put the marker into or, as the second half of a split, left it to. `leadUp` is
   * the last few commits before it as one change. What was code must be code there, so the pattern may have got stricter.
   */
  async destinationOf(marked: Pattern, from: string, leadUp: (pattern: Pattern) => Promise<MarkerMoves>) {
    const [before, after] = [await this.text(from, 'before'), await this.text(from, 'after')];
    const strict = marked.strict || (await holdsIn({ ...marked, absent: undefined, strict: true }, before));
    const pattern = { ...marked, absent: undefined, strict };
    const isIn = async (text: SourceText) =>
      (await holdsIn(pattern, text)) && !(await Source.ask(text, (source) => isOnlyQuoted(pattern, source, from)));
    const isNoSnapshot = (text: SourceText) => !before || !isSnapshotOf(before, after, text);
    let paths = await this.gainers(from, marked.marker ?? '', isIn, isNoSnapshot);
    const block = paths.length === 0 && before && (await blockThatLeft(pattern, before, after));
    if (block)
      paths = await (await leadUp(pattern)).gainers(from, marked.marker ?? '', isIn, (text) =>
        ` ${keysIn(text?.text).join(' ')} `.includes(block),
      );
    return paths.length === 1 ? { path: paths[0] as string, strict } : undefined;
  }

  #textsOn(side: Side) {
    return memoized(64, async (path) => {
      const file = this.#byPath.get(path);
      const text = file && textIfReadable(path, await this.change.read(file, side));
      return text && !isReport(text.text) ? text : undefined;
    });
  }
}

const keysIn = (text = '') => text.split('\n').map(keyOf).filter(Boolean);

/** A program's code in a page's text, or in another language, is a quotation: a saved report has the marker too. */
function isOnlyQuoted(pattern: Pattern, source: Source, from: string): boolean {
  const home = languageOf(from, '');
  if (!home || !source.language || isData(from)) return false;
  const own = [home, ...Object.values(home.embeds ?? {})].map(familyOf);
  if (own.includes(familyOf(source.language))) return false;
  return ![...livePlaces(pattern, source)].some(({ start }) => own.includes(familyOf(source.languageAt(start))));
}

/** Whether `other` is the file as it was, while the file itself has lost little but the marker. */
function isSnapshotOf(before: SourceText, after: SourceText | undefined, other: SourceText): boolean {
  const keys = keysIn(before.text);
  const [stayed = 0, copied = 0] = [after, other].map((file) => {
    const lines = new Set(keysIn(file?.text));
    return keys.filter((key) => lines.has(key)).length;
  });
  return stayed >= FEWEST_LINES && Math.min(stayed + 1, copied) >= MOST_OF_A_FILE * keys.length;
}

/** If the lines next to the marker have left the file with it, the keys of them all, between spaces. */
async function blockThatLeft(
  pattern: Pattern,
  before: SourceText,
  after: SourceText | undefined,
): Promise<string | undefined> {
  const place = await Source.ask(before, (source) => livePlaces(pattern, source).next().value);
  if (!place) return undefined;
  const { text } = before;
  const [start, end] = [text.lastIndexOf('\n', place.start) + 1, text.indexOf('\n', place.end - 1) >>> 0];
  const [above, below] = [keysIn(text.slice(0, start)).slice(-1), keysIn(text.slice(end)).slice(0, 1)];
  const [was, is] = [keysIn(text), keysIn(after?.text)];
  const hasLeft = (line: number) => is.filter((key) => key === line).length < was.filter((key) => key === line).length;
  const neighbours = [...above, ...below];
  return neighbours.length > 0 && neighbours.every(hasLeft)
    ? ` ${[...above, ...keysIn(text.slice(start, end)), ...below].join(' ')} `
    : undefined;
}
