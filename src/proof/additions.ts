// A test of something that the fix adds must fail without it, whatever that thing does. Such a failure proves nothing.
import { posix } from 'node:path';
import { literally } from '../base/text.js';
import { missingIn } from '../checks/runners/failures.js';
import { roleOf } from '../source/role.js';
import { blocksOf } from '../source/test-outline.js';
import { type ChangedFile, textOf } from './change.js';
import type { TestFile } from './parts.js';
import type { TestResult } from './run-tests.js';

const ONE_EXPORT =
  /\bexport\s+(?:(?:async|abstract|const|let|var|class|enum|function)[\s*]+)+([\w$]+)|\bexports\.([\w$]+)\s*=[^=]/g;
const EXPORT_LIST = /\b(?:export|module\.exports\s*=)\s*\{([^{}]*)/g;
const ABSENT_FILE = /ENOENT|no such file or directory|FileNotFound/i;

const countOf = (name: string, text: string) =>
  text.split(new RegExp(`(?<![\\w$])${literally(name)}(?![\\w$])`)).length - 1;

function exportsIn(text: string): string[] {
  const listed = [...text.matchAll(EXPORT_LIST)].flatMap(([, list = '']) =>
    list
      .replace(/\/\/.*/g, '')
      .split(',')
      .map((entry) => /^\s*(?:[\w$]+\s+as\s+|async\s+)?([\w$]+)/.exec(entry)?.[1]),
  );
  const single = [...text.matchAll(ONE_EXPORT)].map(([, own, assigned]) => own ?? assigned);
  return [...single, ...listed].filter((name) => name !== undefined);
}

/** Returns a function that names what the fix adds and a failed test has lacked, if there is such a thing. */
export function additionsOf(fix: ChangedFile[]): (file: TestFile, failure: TestResult) => string | undefined {
  const code = fix
    .filter(({ path }) => roleOf(path) !== 'doc')
    .map(({ path, before, after }) => ({ path, before: textOf(before), after: textOf(after) }));
  const exported = code
    .filter(({ path }) => /\.[cm]?[jt]sx?$/.test(path))
    .flatMap(({ before, after }) => {
      const old = new Set(exportsIn(before));
      return exportsIn(after).filter((name) => !old.has(name));
    });
  const created = fix.filter(({ before }) => !before).map(({ path }) => path);

  return ({ text, outline }, { chain, detail = '' }) => {
    const missing = missingIn(detail);
    const isAdded = (name: string) =>
      code.some(({ before, after }) => countOf(name, after) > countOf(name, before)) &&
      (countOf(name, text) > 0 || code.every(({ before }) => countOf(name, before) === 0));
    if (missing && isAdded(missing)) return missing;
    const absent = ABSENT_FILE.test(detail) && created.find((path) => detail.includes(posix.basename(path)));
    if (absent) return absent;
    // In CommonJS and under vitest a missing export is just undefined, and no error names it.
    const blocks = blocksOf(outline, chain);
    const reachable = blocks.length > 0 ? [outline.shared, ...blocks.map((block) => block.text)].join('\n') : text;
    const withoutStrings = reachable.replace(/(['"])(?:\\.|(?!\1)[^\\\n])*\1/g, '');
    return exported.find((name) => [name, ...aliasesOf(name, text)].some((one) => countOf(one, withoutStrings) > 0));
  };
}

function aliasesOf(name: string, text: string): string[] {
  const renaming = new RegExp(
    `(?<![\\w$])${literally(name)}(?:\\s+as\\s+|:\\s*)([\\w$]+)|([\\w$]+) = require\\(.*\\)\\.${literally(name)}\\b`,
    'g',
  );
  return [...text.matchAll(renaming)].flatMap(([, after, before]) => after ?? before ?? []);
}
