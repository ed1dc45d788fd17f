// Hunks that only define what the others use: a helper, a macro, a constant, a field. Left over by themselves they do nothing.
import { lex, wordsOf } from '../code/tokens.js';
import type { Hunk } from './hunk.js';

/** Starts with a keyword that defines a name or, as in C, with a function's head in the first column. */
export const DEFINITION =
  /^(?:\s*(?:\w+ )*(?:def|func|fn|function|class|const|var|type|struct|#\s*define) |\w+[ *]+[\w *:]+\()/;
const STATEMENT = /^[\s}]*(?:if|else|elif|unless|for|while|return|throw|raise|goto|break|continue|assert|await)\b/;
const METHOD = /^\s*(?:[\w<>[\],.*]+ +)+\**\w+\([^;]*$/;

/** The names that it brings in, if it does nothing else. */
function namesDefinedBy({ above, removed, added, below }: Hunk): number[] {
  const lines = added.split('\n').filter((line) => /\w/.test(line) && !/^\s*(?:#\s*(?:if|el|endif)|@)/.test(line));
  const indent = Math.min(...lines.map((line) => line.search(/\S/)));
  const heads = lines.filter((line) => line.search(/\S/) === indent || /^\s*#/.test(line));
  const defines = (line: string) =>
    !STATEMENT.test(line) && (DEFINITION.test(line) || METHOD.test(line) || /^[^(.>]*(?:[=:][^=]|$)/.test(line));
  if (/\w/.test(removed) || !heads.every(defines)) return [];
  const around = wordsOf(lex(above + below));
  const names = heads.map((line) => /(\w+)\s*(?:[(=:;,{[]|$)/.exec(/define\s+(\w+)/.exec(line)?.[1] ?? line)?.[1]);
  return [...wordsOf(lex(names.join(' ')))].filter((name) => !around.has(name));
}

/** Those that do the work. If each supports another, all of them. */
export function workingOf(hunks: Hunk[]): Hunk[] {
  const uses = new Map<number, number>();
  for (const { added } of hunks) for (const word of wordsOf(lex(added))) uses.set(word, (uses.get(word) ?? 0) + 1);
  const working = hunks.filter((hunk) => !namesDefinedBy(hunk).some((name) => (uses.get(name) ?? 0) > 1));
  return working.length > 0 ? working : hunks;
}
