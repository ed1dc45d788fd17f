// Hunks that follow from a fix and are not the fix: they come and go with ordinary work, while the behaviour stays.

import { isData } from '../../source/role.js';
import { isWord, lex } from '../code/tokens.js';
import type { Hunk } from './hunk.js';

export const VERSION_NUMBER = /(?<![\w.])v?\d+\.\d+\.\d+(?!\.\d)(?:-[\w.]*)?|[~^@]\d+\.\d+|\bv\d+\.\d+/;
export const IMPORT =
  /^(?:import\b|from \S+ import\b|#\s*include\b|(?:pub )?us(?:e|ing) [\w:.]+|require\b)|= require\([^()]*\)[\w.]*[;,]?$|^(?:\w+ )?"[\w./-]+"$/;
/** Opens a list of imports that goes on over several lines. */
const OPEN_IMPORT = /(?:^|\n)\s*(?:import\b[^\n]*[({]|from \S+ import \(|use [\w:]+\{)\s*\n[^)}]*$/;
const LONG_IMPORT = /^(?:from \S+ )?import [\w, ]*[({][^(){}]*[)}].*/gm;
/** The preprocessor's frame around some lines, or the end of one. */
const CONDITIONAL = /^\s*#\s*if.*\n([\s\S]+?)^\s*#\s*endif.*|^\s*#\s*endif.*/gm;
const STATEMENT = String.raw`(?!(?:return|goto|throw|raise|delete|else|yield|await|break|continue|defer|go|new|del|assert)\b)`;
/** `var a;`, `size_t n, *p;` or a prototype: a type and names, with no value. */
const DECLARATION = new RegExp(
  String.raw`^${STATEMENT}(?:(?:var|let) [\w\s,.*[\]:<>|]+;?|(?:[\w:<>]+[ *&]+)+\w+(?:(?:, *\**\w+)*|\([\w\s,*&:<>[\].]*\));)$`,
);
const CAST =
  /\((?:(?:const|unsigned|signed|struct) )*(?:\w+ ?\*+|\w+_t|void|char|short|int|long|long long|unsigned|float|double|bool)\)|\b(?:static|const|reinterpret)_cast<[^<>]*>| as [\w.[\]]+/g;

const linesOf = (text: string) =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
const tokensOf = (text: string) => lex(text).ids.join();
const areSame = ([was = '', is = '']: string[]) => {
  const [old, now] = [lex(was).ids, lex(is).ids];
  return old.length === now.length && old.every((id, at) => id === now[at]);
};
export const isSameCode = (was: string, is: string) => areSame([was, is]);
const bracketsOnly = (text: string) => !lex(text).ids.some(isWord);

type Texts = Pick<Hunk, 'above' | 'removed' | 'added' | 'exact'>;

const onlyDeclares = ({ above, removed, added }: Texts) =>
  OPEN_IMPORT.test(above) ||
  [removed, added]
    .flatMap((text) => linesOf(text.replace(LONG_IMPORT, '').replace(CONDITIONAL, '$1')))
    .every((line) => IMPORT.test(line) || DECLARATION.test(line));

const onlyCasts = ({ removed, added, exact }: Texts) =>
  !exact &&
  areSame([removed, added].map((text) => text.replace(CAST, '').replace(/[()]/g, ' '))) &&
  !bracketsOnly(removed + added);

/** A release number goes up along with a fix, and so does a keyword of CVS. */
const onlyBumps = ({ removed, added }: Texts) =>
  /^(?:\W*\w+ )*\W*\w*version_*\b|\$(?:Id|Revision): /i.test(added) &&
  areSame([removed, added].map((text) => text.replace(/\$\w+: [^$]*\$|\d+\.\d[\w.-]*/g, '')));

export const isMinor = (edit: Texts) => [onlyDeclares, onlyCasts, onlyBumps].some((applies) => applies(edit));

export function majorOf(hunks: Hunk[]): Hunk[] {
  // The bracket that closes a new block is minor. One that is taken from another place moves code into or out of a block.
  const brackets = new Set(hunks.filter(({ removed, added }) => bracketsOnly(removed + added)));
  const edits = new Set(
    [...brackets].map(({ file, removed, added }) => [file, tokensOf(removed), tokensOf(added)].join(' ')),
  );
  const onlyCloses = (hunk: Hunk) =>
    brackets.has(hunk) && !edits.has([hunk.file, tokensOf(hunk.added), tokensOf(hunk.removed)].join(' '));
  return hunks.filter((hunk) => !isMinor(hunk) && !onlyCloses(hunk));
}

/** All of them, if the fix has nothing more. Where the rest is settings, as when a dependency is swapped, imports are its code. */
export function withoutMinor(hunks: Hunk[]): Hunk[] {
  const major = majorOf(hunks);
  if (major.length === 0) return hunks;
  if (major.some(({ file }) => !isData(file))) return major;
  const kept = new Set(major);
  return hunks.filter((hunk) => kept.has(hunk) || (!isData(hunk.file) && onlyDeclares(hunk)));
}
