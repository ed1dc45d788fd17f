// From a file's bytes to the form in which all matching is done: one character for each byte, so that any encoding that
// extends ASCII works, and binary files too; no BOM; LF line endings.
import { WitnessError } from '../../ledger/errors.js';
import { firstWhere } from '../base/collections.js';
import { type Language, languageOf } from './languages.js';

export interface SourceText {
  readonly path: string;
  readonly text: string;
  readonly language: Language | undefined;
}

export interface Span {
  start: number;
  end: number;
}

// Under some filters Git stores something else in place of a file. No marker is in that, so it would look like a loss
// in every commit, and the gate would take a new loss for an old one.
const STAND_INS = [
  { start: 'version https://git-lfs.github.com/spec/v1', what: 'a Git LFS pointer', remedy: 'git lfs pull' },
  { start: '\0GITCRYPT\0', what: 'encrypted by git-crypt', remedy: 'git-crypt unlock' },
];

/** Why these bytes are not the file's own, if they are not. */
export function standIn(bytes: Buffer): string | undefined {
  const found = STAND_INS.find(({ start }) => bytes.toString('latin1', 0, start.length) === start);
  return found && `is ${found.what}. Only a working tree has its content, after \`${found.remedy}\`.`;
}

export function sourceText(path: string, bytes: Buffer): SourceText {
  const raw = bytes.toString('latin1');
  const fault = /^(?:\xff\xfe|\xfe\xff)/.test(raw)
    ? 'is UTF-16, in which no marker can be found. Save it as UTF-8.'
    : standIn(bytes);
  if (fault) throw new WitnessError('invalid-input', `${path} ${fault}`);
  const body = raw.startsWith('\xef\xbb\xbf') ? raw.slice(3) : raw;
  const language = languageOf(path, body);
  if (!body.includes('\r')) return { path, language, text: body };
  return {
    path,
    language,
    text: body.replace(language?.crEndsLine || !body.includes('\n') ? /\r\n?/g : /\r\n/g, '\n'),
  };
}

/** For searches: undefined where there are no bytes, or none in which anything can be matched. */
export function textIfReadable(path: string, bytes: Buffer | undefined): SourceText | undefined {
  try {
    return bytes && sourceText(path, bytes);
  } catch (error) {
    if (error instanceof WitnessError) return undefined;
    throw error;
  }
}

/** Going by a NUL near its start, as Git does, unless its name says that it is code. */
export function isBinary({ text, language }: SourceText): boolean {
  return !language && text.lastIndexOf('\0', 8000) >= 0;
}

/** A user's text in the form of the file that it is looked for in. */
export function asBytes(typed: string, { text }: Pick<SourceText, 'text'>): string {
  if (!/[^\n\t -~]/.test(typed)) return typed;
  return Buffer.from(typed)
    .toString('latin1')
    .replace(text.includes('\r') ? /\r\n/g : /\r\n?/g, '\n');
}

export function fromBytes(bytes: string): string {
  return Buffer.from(bytes, 'latin1').toString();
}

/** The last of the ordered `spans` to start at or before `position`. */
export function spanBefore<T extends Span>(spans: T[], position: number): T | undefined {
  return spans[firstWhere(spans, ({ start }) => start > position) - 1];
}

/** A copy that does not keep the longer text alive from which it was cut. */
export function detached(text: string): string {
  return Buffer.from(text, 'latin1').toString('latin1');
}
