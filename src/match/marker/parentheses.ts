// To wrap a long expression, Prettier and Black put it in parentheses; Prettier also puts them around an arrow
// function's one parameter. Only such pairs are spare: they span a whole expression, so they cannot change its meaning.
import { isSpace } from '../../source/boundaries.js';
import { isComment, Part } from '../../source/parts.js';
import { openersIn } from '../../source/source.js';

const PARAMETER = /(?<![\w$)\]>])\(([\w$]+)\)(?= ?=>)/g;
const OPENER =
  /\((?=\n)(?<=(?:\b(?:return|throw|assert|if|elif|while|import)|[\w\])}] (?:[-+*/|&]|\|\||&&|\?\?)?=|[=-]>) \()(?!\s*\{)|\((?=\n\s*<)(?<=(?:&&|[?:]) \()/g;
/** What may follow the closing one: the end of the expression. */
const END = /[ \t]*(?:$|[;,:)}\]]|(?:#.*)?\n\s*(?:$|[})\]@#'"]|\/[/*]|(?!(?:and|or|in|is|instanceof|as)\b)\w))/y;

/** `text` with spaces for its spare parentheses and the line breaks directly in them, so that positions stay. */
export function unwrapped(text: string, partAt: (position: number) => number): string {
  const isCode = (at: number) => partAt(at) === Part.Code;
  const bare = text.replace(PARAMETER, (pair, name: string, at: number) => (isCode(at) ? ` ${name} ` : pair));
  const wrappers = new Map([...bare.matchAll(OPENER)].map(({ index }) => [index, [index]]));
  if (wrappers.size === 0) return bare;

  const openers = openersIn(bare, isCode);
  const bytes = Buffer.from(bare, 'latin1');
  for (let at = 0; at < bare.length; at++) {
    const opener = openers[at] ?? -1;
    const spare = wrappers.get(opener);
    if (!spare) continue;
    // A comma makes a tuple or a sequence, except in an import.
    const comma = bare[at] === ',' && isCode(at);
    if (isComment(partAt(at)) || (comma && !bare.endsWith('import ', opener))) wrappers.delete(opener);
    else if (isCode(at) && (bare[at] === '\n' || (comma && bare[nextAfter(bare, at)] === ')'))) spare.push(at);
    else if (bare[at] === ')' && isCode(at)) {
      END.lastIndex = at + 1;
      if (!END.test(bare)) continue;
      for (const position of spare) bytes.write(' ', position);
      // A marker that ends here has the whole expression, so the statement must end in the file too.
      bytes.write(at + 1 === bare.length ? '\n' : ' ', at);
    }
  }
  return bytes.toString('latin1');
}

function nextAfter(text: string, position: number): number {
  let at = position + 1;
  while (isSpace(text[at])) at++;
  return at;
}
