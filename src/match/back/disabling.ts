// Edits that put lines out of action without touching them, which no diff shows.
import { memoized } from '../../base/memo.js';
import type { LineEdit } from '../../git/patches.js';
import { languageOf } from '../../source/languages.js';
import type { Source } from '../../source/source.js';
import { isUnreachable } from '../../source/unreachable.js';
import { keyOf } from './edits.js';

const CONSTANT =
  /\b(?:if|while|unless)[\s(!]*(?:not )?(?:false|true|False|True|0|1|null|None|nil)\s*(?:[):{&]|and\b|then\b|$)|(?:&&|\band) (?:false|False|0)\s*[):{]/;
const ENDLESS = /\bwhile[\s(]*(?:true|True|1)\b|\}\s*while/;
const EXIT = /^([ \t]*)(?:return|throw|raise|continue|break|goto|exit|panic)\b/;

const languageNamed = memoized(4096, (path) => languageOf(path, ''));

/** Whether the edit opens a comment over other lines, brings a constant condition, or leaves a block before its end. */
export function mayDisable(path: string, { removed, added, below }: LineEdit): boolean {
  const language = languageNamed(path);
  if (!language || removed.length + added.length === 0) return false;
  const [was, is] = [removed.join('\n'), added.join('\n')];
  const gain = (mark: string) =>
    (is.includes(mark) ? is.split(mark).length : 1) - (was.includes(mark) ? was.split(mark).length : 1);
  if (language.deadCode === 'bare-strings' && (gain('"""') + gain("'''")) % 2 !== 0) return true;
  if (language.comments.some(({ open, close }) => close !== undefined && gain(open.trim()) > gain(close.trim())))
    return true;
  const lines = [...added, ...below].filter((line) => line.trim() !== '');
  return added.some((line) => {
    if (CONSTANT.test(line)) return !ENDLESS.test(line) && !CONSTANT.test(was);
    const indent = EXIT.exec(line)?.[1];
    const next = indent === undefined ? '' : (lines[lines.indexOf(line) + 1] ?? '');
    return next.startsWith(indent ?? '') && /^(?!case\b|default\b|\w+:\s*$)\w/.test(next.slice(indent?.length));
  });
}

/** Those of the wanted keys whose lines, from the edit on, stand in a comment or where nothing reaches them. */
export function disabledBy({ added, below }: LineEdit, source: Source, isWanted: (key: number) => boolean): number[] {
  const [keys, from] = [[] as number[], source.text.indexOf([...added, ...below].join('\n').replaceAll('\r', ''))];
  let at = Math.max(0, from);
  for (const line of source.text.slice(at).split('\n')) {
    const [key, start] = [keyOf(line), at + line.search(/\w/)];
    if (key !== 0 && isWanted(key) && (source.inComment(start) || isUnreachable(source, start))) keys.push(key);
    at += line.length + 1;
  }
  return keys;
}
