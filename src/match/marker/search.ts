// Where a marker may stand in a file, by the index that hunks are found with. No input may make the search run away:
// past the limit a file counts as "could not be checked", never as a verdict.
import { WitnessError } from '../../../ledger/errors.js';
import { memoized } from '../../base/memo.js';
import { asBytes, type SourceText } from '../../source/text.js';
import { codeOf } from '../code/code.js';
import { exactly } from '../code/runs.js';
import { isWord, lex, type Tokens } from '../code/tokens.js';

const MOST_STEPS = 30_000_000;
/** Beyond this length the engine's own search can take time in proportion to the product of both lengths. */
export const LONGEST_PROBE = 200;
/** Indexing a text costs about as much as this many searches through it. */
export const SEARCHES_PER_INDEX = 64;
/** Tokens and their index take several times the memory of their text. */
const MOST_INDEXED_BYTES = 16 * 1024 * 1024;

export type Spend = (steps: number) => void;

/** Counts what a search compares in vain. */
export function stepCounter(path: string): Spend {
  let left = MOST_STEPS;
  return (steps) => {
    left -= steps;
    if (left >= 0) return;
    throw new WitnessError(
      'limit',
      `${path} repeats the marker's text so often that the search passes the limit of ${MOST_STEPS} steps. Choose a marker that is more distinct.`,
    );
  };
}

const searches = new WeakMap<SourceText, number>();

/** Each place that has the needle letter for letter, in order. They may overlap. */
export function* lettersOf(needle: string, file: SourceText, spend: Spend): Generator<number, void> {
  const { text } = file;
  const probe = needle.slice(0, LONGEST_PROBE);
  const times = searches.get(file) ?? 0;
  searches.set(file, times + 1);
  const indexed =
    times >= SEARCHES_PER_INDEX && text.length <= MOST_INDEXED_BYTES ? byTokens(probe, file, spend) : undefined;
  const after = (at: number) => (indexed ? (indexed.next().value ?? -1) : text.indexOf(probe, at + 1));
  for (let at = after(-1); at >= 0; at = after(at)) {
    let same = indexed ? 0 : probe.length;
    while (same < needle.length && text[at + same] === needle[same]) same++;
    if (same === needle.length) yield at;
    else spend(same);
  }
}

/** Its first and last tokens may be parts of longer ones. Undefined where too few are left. */
function byTokens(needle: string, file: SourceText, spend: Spend): Iterator<number, undefined> | undefined {
  const [tokens, code] = [lex(needle), codeOf(file, { comment: true })];
  if (tokens.ids.length < 5) return undefined;
  const places = exactly(tokens.ids.subarray(1, -1), code, spend).map((at) => code.startOf(at) - tokens.startOf(1));
  return places.filter((at) => at >= 0).values();
}

/** Its words, and which token each of them is. */
const onlyWords = ({ ids }: Tokens) => ({
  ids: ids.filter(isWord),
  tokens: ids.map((id, at) => (isWord(id) ? at : -1)).filter((at) => at >= 0),
});
const wordsOfFile = new WeakMap<SourceText, ReturnType<typeof onlyWords>>();

/** The characters that a formatter may add or take away. */
export const LAYOUT = /[ \t\n\r\f'",;\\()]/;

/** Most files that lack a marker lack even the start of it, which spares them the index. */
const inAnyLayout = memoized(256, (needle) => {
  const signs = [...needle.slice(0, LONGEST_PROBE)].filter((character) => !LAYOUT.test(character));
  return new RegExp(signs.map((sign) => sign.replace(/[!-/:-@[-^`{-~]/, '\\$&')).join(`${LAYOUT.source}*`));
});

/** No formatter changes a word. These are the places of the needle's first word that the others follow, in order. */
export function wordsAt(needle: string, file: SourceText, spend: Spend): number[] {
  if ((searches.get(file) ?? 0) < SEARCHES_PER_INDEX && !inAnyLayout(needle).test(file.text)) return [];
  const code = codeOf(file, { comment: true });
  const words = wordsOfFile.get(file) ?? onlyWords(code);
  wordsOfFile.set(file, words);
  return exactly(onlyWords(lex(needle)).ids, words, spend).map((at) => code.startOf(words.tokens[at] ?? 0));
}

export function standsIn(typed: string, file: SourceText): boolean {
  return !lettersOf(asBytes(typed, file), file, stepCounter(file.path)).next().done;
}

/** False is certain, and takes no parser: the text is not in the file in any layout. */
export function mayOccur(typed: string, file: SourceText): boolean {
  return (
    standsIn(typed, file) ||
    (file.language !== undefined && wordsAt(asBytes(typed, file), file, stepCounter(file.path)).length > 0)
  );
}
