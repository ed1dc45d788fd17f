// Code that is there and does not run: in a comment, in a string, or where nothing reaches it.
import { placeOf } from '../../base/collections.js';
import { memoized } from '../../base/memo.js';
import type { Language } from '../../source/languages.js';
import { Source } from '../../source/source.js';
import { detached, type SourceText } from '../../source/text.js';
import { isUnreachable } from '../../source/unreachable.js';
import type { Code } from '../code/code.js';
import { codeOf } from '../code/code.js';
import { isWord } from '../code/tokens.js';

/** What can put later declarations out of action without indenting them. */
const AT_THE_TOP = /^(?:(?:return|throw|raise|exit)\b|(?:if|while)\b.*\{[ \t]*$)/m;

/** Whether the tokens `all` lie in a comment or within one string, or those that are the fix's `own` where nothing reaches them. */
export function isShelved(file: SourceText, { ids, starts }: Code, all: number[], own: number[]): boolean {
  const [[first, last], ends] = [all, own].map((tokens) => {
    const words = tokens.filter((at) => isWord(ids[at] ?? 0));
    return words.length > 0 ? [starts[words[0] ?? 0] ?? 0, starts[words.at(-1) ?? 0] ?? 0] : [];
  }) as [number[], number[]];
  if (first === undefined || last === undefined || !file.language) return false;
  const { source, offset } = declarationsAround(file, Math.min(first, ...ends), Math.max(last, ...ends));
  return (
    source.isCommentedOut(first - offset, last + 1 - offset) ||
    source.isQuoted(first - offset, last + 1 - offset) ||
    (ends.length > 0 && ends.every((position) => isUnreachable(source, position - offset)))
  );
}

/** Versions of a file share most of them. */
const sourcesOf = memoized(Infinity, (language: Language) =>
  memoized(256, (text) => Source.unread({ path: '', text, language })),
);
const barriers = new WeakMap<SourceText, number>();

/** The parser reads a megabyte a second, so it gets only the top-level declarations that hold these positions. */
function declarationsAround(file: SourceText, from: number, to: number): { source: Source; offset: number } {
  const [{ text, language }, code] = [file, codeOf(file)];
  const barrier = barriers.get(file) ?? code.text.search(AT_THE_TOP) >>> 0;
  barriers.set(file, barrier);
  const startsOne = (at: number) =>
    /^\n[^\s})\]]/.test(text.substr(at, 2)) &&
    (language?.indentation !== undefined || /\n[})][);]*\n$/.test(text.slice(Math.max(0, at - 8), at)));
  let [first, last] = [placeOf(code.offsets, from + 1) - 1, placeOf(code.offsets, to + 1)];
  while (first > 0 && !startsOne(code.offsets[first] ?? 0)) first--;
  while (last < code.paragraphs.length && !startsOne(code.offsets[last] ?? 0)) last++;
  const [offset = 0, end = text.length] = [code.offsets[first], code.offsets[last]];
  if (!language?.grammar || language.embeds || barrier < end || (end - offset) * 2 > text.length)
    return { source: Source.unread(file), offset: 0 };
  return { source: sourcesOf(language)(detached(text.slice(offset, end))), offset };
}
