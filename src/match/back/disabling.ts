// Edits that put lines out of action without touching them, which no diff shows.

import { memoized } from '../../base/memo.js';
import { CONTEXT, type LineEdit } from '../../git/patches.js';
import { languageOf } from '../../source/languages.js';
import type { SourceText } from '../../source/text.js';
import { codeOf } from '../code/code.js';
import { CONSTANT, ENDLESS, EXIT, isShelved } from '../find/shelved.js';
import { type Edit, keyOf } from './edits.js';

const languageNamed = memoized(4096, (path) => languageOf(path, ''));

/** Whether the edit opens a comment over other lines, brings a constant condition, or leaves a block before its end. */
export function mayDisable(path: string, { removed, added, below }: LineEdit): boolean {
  const language = languageNamed(path);
  if (!language) return false;
  const [was, is] = [removed.join('\n'), added.join('\n')];
  const count = (text: string, mark: string) => (text.includes(mark) ? text.split(mark).length - 1 : 0);
  const gain = (mark: string) => count(is, mark.trim()) - count(was, mark.trim());
  if (language.deadCode === 'bare-strings' && (gain('"""') + gain("'''")) % 2 !== 0) return true;
  if (language.grammar && language.deadCode !== 'in-literals' && /`\s*$/.test(is) && gain('`') % 2 !== 0) return true;
  // One that follows other text is mostly a glob, and one before lines of comment hides no code.
  const opens = (mark: string) =>
    added.some((line) => line.trimStart().startsWith(mark.trim())) && !/^\s*\*/.test(below[0] ?? '');
  if (language.comments.some(({ open, close }) => close !== undefined && gain(open) > gain(close) && opens(open)))
    return true;
  if (!language.grammar) return false;
  return added.some((line, at) => {
    if (CONSTANT.test(line)) return !ENDLESS.test(line) && !CONSTANT.test(was);
    if (EXIT.exec(line)?.index !== 0 || / (?:if|unless) /.test(line)) return false;
    const next =
      [...added.slice(at + 1, at + 1 + CONTEXT), ...below].find((one) => keyOf(one) !== 0 || /^\s*[})\]]/.test(one)) ??
      '';
    return next.search(/\S/) === line.search(/\S/) && /^\s*(?!case\b|default\b|\w+:\s*$)\b\w/.test(next);
  });
}

/** Those of the wanted keys whose lines stand in a comment or out of reach, from each edit to the first that runs. */
export function disabledBy(edits: Edit[], file: SourceText, isWanted: (key: number) => boolean) {
  const [code, keys] = [codeOf(file), [] as { key: number; edit: Edit }[]];
  let at = 0;
  for (const edit of edits) {
    const { line: first, added } = edit.raw;
    const indent = added.reduce((least, line) => Math.min(least, line.search(/\S/) >>> 0), Infinity);
    const end = code.startOfLine(first + added.length);
    for (at = Math.max(at, code.startOfLine(first)); at < file.text.length; ) {
      const line = file.text.slice(at, file.text.indexOf('\n', at) >>> 0);
      const [key, start] = [keyOf(line), at + line.search(/\w/)];
      // A comment has no tokens.
      const isComment = code.text[start] === ' ';
      if (key !== 0 && !isComment && line.search(/\S/) < indent && line.trim()[0] !== '#') break;
      const token = key !== 0 && isWanted(key) && [code.tokenFrom(start)];
      if (token && (isComment || isShelved(file, code, token, token))) keys.push({ key, edit });
      else if (token && at >= end) break;
      at += line.length + 1;
    }
  }
  return keys;
}
