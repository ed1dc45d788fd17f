// What can be said of a marker and a file without their tokens.
import { indexOf, type Searched, stepCounter } from './search.js';
import { asBytes, type SourceText } from './text.js';

/** The characters that a formatter may add or take away. */
const LAYOUT = /[ \t\n\r\f'",;\\()]+/g;

const bareTexts = new WeakMap<SourceText, Searched>();

/** Two pieces of code that differ in this are never the same. Whether two that agree are, their tokens decide. */
export function withoutLayout(text: string): string {
  return text.replace(LAYOUT, '');
}

export function bareTextOf(source: SourceText): Searched {
  const bare = bareTexts.get(source) ?? { text: withoutLayout(source.text) };
  bareTexts.set(source, bare);
  return bare;
}

/** False is certain, and takes no tokens: the text is not in the file in any layout. */
export function mayOccur(typed: string, source: SourceText): boolean {
  const [needle, spend] = [asBytes(typed, source), stepCounter(source.path)];
  if (indexOf(source, needle, 0, spend) >= 0) return true;
  // No formatter splits a word, so most files are spared the rest.
  const words = needle.match(/\w{3,100}/g)?.slice(0, 8) ?? [];
  if (!source.language || words.some((word) => !source.text.includes(word))) return false;
  return indexOf(bareTextOf(source), withoutLayout(needle), 0, spend) >= 0;
}
