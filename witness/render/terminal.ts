// All output goes through here, where users' text is kept from acting on a terminal or a CI log.
import { once } from '../../src/base/memo.js';
import type { Wording } from '../../src/base/wording.js';

export type Tone = 'good' | 'bad' | 'warn' | 'dim';

export type Line = string | { tone: Tone; text: string };

/** Lines, of which those that do not apply are false. */
export type Block = (Line | false)[];

const COLOURS: Record<Tone, number> = { good: 32, bad: 31, warn: 33, dim: 2 };
const NAMED: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Control characters, and those that reorder text or break lines. A Unicode class would take longer to compile. */
const ACTIVE = /[^ -~\xa0-\u2027\u202f-\u2065\u206a-\uffff]/g;
const ACTIVE_IN_JSON = /[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]|#(?=#(?:vso)?\[)/g;

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** GitHub Actions obeys `::` at the start of a line and `##[` anywhere in it; Azure Pipelines obeys `##vso[`. */
export function inert(text: string): string {
  return text
    .replace(ACTIVE, (character) => NAMED[character] ?? escaped(character))
    .replace(/^(\s*)::/, '$1\\::')
    .replace(/##(vso)?\[/g, '##$1\\[');
}

/**
 * Node takes some milliseconds to open it, and a run that passes has no use for it. An unhandled error on it would end
 * the process with 1, which says that the claim does not hold.
 */
export const standardError = once(() => process.stderr.on('error', () => {}));

export async function standardInput(): Promise<Buffer> {
  return Buffer.concat(await process.stdin.toArray());
}

export function printLines(name: 'stdout' | 'stderr', lines: Line[]): void {
  if (lines.length === 0) return;
  const stream = name === 'stdout' ? process.stdout : standardError();
  const coloured = stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
  const painted = lines.map((line) => {
    if (typeof line === 'string') return inert(line);
    return coloured ? `\x1b[${COLOURS[line.tone]}m${inert(line.text)}\x1b[0m` : inert(line.text);
  });
  stream.write(`${painted.join('\n')}\n`);
}

/** A pipe gets it byte for byte. A terminal must not obey what is in it. */
export function printRaw(text: string | Buffer): void {
  process.stdout.write(process.stdout.isTTY ? text.toString().replace(/[^\n\t]+/g, inert) : text);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2).replace(ACTIVE_IN_JSON, escaped)}\n`);
}

/** Runs `work` with a progress line on stderr, if that is a terminal. */
export async function withProgress<T>(
  label: string,
  work: (onProgress?: (share: number) => void) => Promise<T>,
): Promise<T> {
  if (!standardError().isTTY) return work();
  let shown = -1;
  try {
    return await work((share) => {
      const percent = Math.floor(share * 100);
      if (percent > shown) standardError().write(`\r${label} ${percent}%`);
      shown = Math.max(shown, percent);
    });
  } finally {
    if (shown >= 0) standardError().write('\r\x1b[K');
  }
}

export const passed = (text: string): Line => ({ tone: 'good', text: `✓ ${text}` });
export const failed = (text: string): Line => ({ tone: 'bad', text: `✗ ${text}` });
export const notable = (text: string): Line => ({ tone: 'warn', text: `~ ${text}` });
/** What did not run has a mark of its own. */
export const notRun = (text: string): Line => ({ tone: 'warn', text: `? ${text}` });
export const MARKS = { passed, failed, notice: notable, 'not-run': notRun };
export const detail = (text: string): Line => `    ${text}`;

export function marked(mark: (text: string) => Line, wordings: Wording[]): Line[] {
  return wordings.flatMap(({ title, details = [] }) => [mark(title), ...details.map(detail)]);
}

/** Paragraphs with a blank line between those that have lines. */
export function paragraphs(...blocks: Block[]): Line[] {
  return blocks
    .map((block) => block.filter((line) => line !== false))
    .filter((block) => block.length > 0)
    .flatMap((block, index) => (index === 0 ? block : ['', ...block]));
}

export const orElse = (lines: Line[], none: string): Line[] => (lines.length > 0 ? lines : [none]);
