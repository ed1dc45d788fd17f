// Tests that stand in a source file. Rust's can be parted from the code, since they are in modules of their own.
import { editsBetween, linesOf } from '../source/lines.js';
import { type ChangedFile, textOf } from './change.js';

/** Rust's, Zig's, D's and vitest's marks of tests in a source file. */
const MARK = /^\s*(?:#\[(?:cfg\(test\)|(?:\w+::)?test\b)|test "|unittest\s*\{|if \(import\.meta\.vitest\))/;
/** An item that only tests compile, as rustfmt lays it out: on one line, or up to a brace in the first column. */
const RUST_ITEM = /^#\[(?:cfg\((?:all\()?test\b.*|(?:\w+::)?test)\]\s*(?:#\[.*\]\s*)*(?:.*[;}]\r?$|[\s\S]*?^\}.*)\n?/gm;

function sidesOf(text: string) {
  return { code: text.replace(RUST_ITEM, ''), tests: text.match(RUST_ITEM)?.join('') ?? '' };
}

export const hasRustTests = (path: string, text: string) => path.endsWith('.rs') && sidesOf(text).tests !== '';

/**
 * The change of a Rust file's tests and that of its code, each with the other as it is now. Undefined where its
 * tests are as they were.
 */
export function partedRust(file: ChangedFile): { tests: ChangedFile; fix?: ChangedFile } | undefined {
  const { path, before, after } = file;
  if (!path.endsWith('.rs') || !after) return undefined;
  const [old, now] = [sidesOf(textOf(before)), sidesOf(textOf(after))];
  if (old.tests === now.tests) return undefined;
  const from = (code: string, tests: string) => ({ ...after, bytes: Buffer.from(`${code}\n${tests}`) });
  const tests = { ...file, before: from(now.code, old.tests) };
  if (old.code.trim() === now.code.trim()) return { tests };
  return { tests, fix: { ...file, before: from(old.code, now.tests) } };
}

export function changesInlineTest({ before, after }: ChangedFile): boolean {
  const lines = linesOf(after?.bytes);
  const first = lines.findIndex((line) => MARK.test(line));
  if (first < 0) return false;
  const old = linesOf(before?.bytes);
  const oldFirst = old.findIndex((line) => MARK.test(line));
  return oldFirst < 0 || editsBetween(old.slice(oldFirst), lines.slice(first)).length > 0;
}
