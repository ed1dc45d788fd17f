// A marker in a second file has moved there if the code around it went along, and is only a copy if that code stayed.
import { keysOf, Lines } from '../../source/line-keys.js';
import { lineAt } from '../../source/lines.js';
import { Source } from '../../source/source.js';
import type { SourceText } from '../../source/text.js';
import { livePlaces, type Pattern } from '../presence.js';

const MOST_OF_A_FILE = 0.8;
const FEWEST_LINES = 3;

const linesIn = (text: SourceText | undefined) => new Lines(Buffer.from(text?.text ?? '', 'latin1'));

/** Whether `other` is the file as it was, while the file itself has lost little but the marker. */
export function isSnapshotOf(before: SourceText, after: SourceText | undefined, other: SourceText): boolean {
  const keys = keysOf(before.text.split('\n')).filter(Boolean);
  const kept = (lines: Lines) => keys.filter((key) => lines.count([key]) > 0).length;
  const stayed = kept(linesIn(after));
  return stayed >= FEWEST_LINES && Math.min(stayed + 1, kept(linesIn(other))) >= MOST_OF_A_FILE * keys.length;
}

/** If the lines next to the marker have left the file with it, a test for whether another file has them all. */
export async function blockThatLeft(
  pattern: Pattern,
  before: SourceText,
  after: SourceText | undefined,
): Promise<((other: SourceText) => boolean) | undefined> {
  const place = await Source.ask(before, (source) => livePlaces(pattern, source).next().value);
  if (!place) return undefined;
  const [was, is, first] = [linesIn(before), linesIn(after), lineAt(before.text, place.start)];
  const { above, run, below } = was.around(first, lineAt(before.text, place.end - 1) - first + 1);
  const neighbours = [above, below].filter(Boolean);
  if (neighbours.length === 0 || neighbours.some((line) => is.count([line]) >= was.count([line]))) return undefined;
  return (other) => linesIn(other).count([above, ...run, below].filter(Boolean)) > 0;
}
