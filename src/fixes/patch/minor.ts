// Hunks that follow from a fix and are not the fix: they come and go with ordinary work, while the behaviour stays.
import { isWord, lex } from '../../source/code.js';
import { isData } from '../../source/role.js';
import { VERSION_NUMBER } from '../markers/choose.js';
import type { Hunk } from './hunk.js';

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
const bracketsOnly = (text: string) => !lex(text).ids.some(isWord);

const onlyDeclares = ({ above, removed, added }: Hunk) =>
  OPEN_IMPORT.test(above) ||
  [removed, added]
    .flatMap((text) => linesOf(text.replace(LONG_IMPORT, '').replace(CONDITIONAL, '$1')))
    .every((line) => IMPORT.test(line) || DECLARATION.test(line));

const MINOR: ((hunk: Hunk, all: Hunk[]) => boolean)[] = [
  onlyDeclares,
  ({ removed, added, exact }) => {
    const [was, is] = [removed, added].map((text) => tokensOf(text.replace(CAST, '').replace(/[()]/g, ' ')));
    return !exact && was === is && !bracketsOnly(removed + added);
  },
  // A release number goes up along with a fix.
  ({ removed, added }) => {
    const [was, is] = [removed, added].map((text) => tokensOf(text.replace(new RegExp(VERSION_NUMBER, 'g'), '')));
    return was === is && /^(?:\W*\w+ )*\W*\w*version_*\b/i.test(added);
  },
  // The bracket that closes a new block. One that is taken from another place moves code into or out of a block.
  ({ file, removed, added }, all) =>
    bracketsOnly(removed + added) &&
    !all.some(
      (other) =>
        other.file === file &&
        tokensOf(other.removed) === tokensOf(added) &&
        tokensOf(other.added) === tokensOf(removed),
    ),
];

export function majorOf(hunks: Hunk[]): Hunk[] {
  return hunks.filter((hunk) => !MINOR.some((applies) => applies(hunk, hunks)));
}

/** All of them, if the fix has nothing more. Where the rest is settings, as when a dependency is swapped, imports are its code. */
export function withoutMinor(hunks: Hunk[]): Hunk[] {
  const major = majorOf(hunks);
  if (major.length === 0) return hunks;
  if (major.some(({ file }) => !isData(file))) return major;
  return hunks.filter((hunk) => major.includes(hunk) || (!isData(hunk.file) && onlyDeclares(hunk)));
}
