// Which lines of a test file belong to each test and hook, going by their indentation.

import { type Declaration, declarationsIn } from './declarations.js';
import { lineAt } from './lines.js';
import { Part } from './parts.js';
import type { Source } from './source.js';
import type { Span } from './text.js';

/** Lines, counted from 0. `end` is the first that is not in it. */
type Block = Span;

export interface TestBlock extends Block, Pick<Declaration, 'chain' | 'kind'> {
  /** Without comments and blank lines. */
  text: string;
}

export interface TestOutline {
  tests: TestBlock[];
  hooks: Block[];
  /** What is outside every test of a fixed name, apart from imports and the first and last lines of groups. */
  shared: string;
}

const HOOK = /^\s*(?:\w+\.)?(?:before|after)(?:Each|All)?\(/;
const IMPORT = /^\s*(?:import\b|from \S+ import\b|(?:const|let|var) .*\brequire\()/;

export const isIn = ({ start, end }: Block, line: number) => start <= line && line < end;

export function outlineOf(source: Source | undefined): TestOutline {
  if (!source) return { tests: [], hooks: [], shared: '' };
  const lines = source.liveText().split('\n');
  let offset = 0;
  // Infinite for a line that ends no block: one that is blank or goes on with a string.
  const indents = lines.map((line) => {
    const isContinued = offset > 0 && [offset - 1, offset].every((at) => source.partAt(at) !== Part.Code);
    offset += line.length + 1;
    return isContinued || line.trim() === '' ? Infinity : line.search(/\S/);
  });
  const blockAt = (start: number): Block => {
    const own = indents[start] ?? 0;
    const goesOn = (at: number) =>
      (indents[at] ?? 0) > own || (indents[at] === own && /^\s*[)\]}]/.test(lines[at] ?? ''));
    let end = start + 1;
    while (end < lines.length && goesOn(end)) end++;
    return { start, end };
  };
  const textOf = (some: string[]) => some.flatMap((line) => line.trimEnd() || []).join('\n');
  const blocksFrom = (first: RegExp) => lines.flatMap((line, at) => (first.test(line) ? blockAt(at) : []));

  const rest = lines.map((line) => (/^[\s)\]};]*$/.test(line) ? '' : line));
  const tests: TestBlock[] = [];
  for (const { chain, kind, position } of declarationsIn(source)) {
    const { start, end } = blockAt(lineAt(source.text, position));
    if (kind !== 'other') rest.fill('', start, kind === 'group' ? start + 1 : end);
    if (kind !== 'group') tests.push({ chain, kind, start, end, text: textOf(lines.slice(start, end)) });
  }
  for (const { start, end } of blocksFrom(IMPORT)) rest.fill('', start, end);
  return { tests, hooks: blocksFrom(HOOK), shared: textOf(rest) };
}

/** The declarations that a reported test may come from. A subtest without one of its own comes from its parent's. */
export function blocksOf({ tests }: TestOutline, reported: string[]): TestBlock[] {
  for (let length = reported.length; length > 0; length--) {
    const chain = reported.slice(0, length);
    const title = chain.at(-1) ?? '';
    const alike = tests.filter((one) => isNamed(one, title));
    const named = alike.some(({ kind }) => kind === 'test') ? alike.filter(({ kind }) => kind === 'test') : alike;
    const exact = named.filter((one) => one.chain.slice(0, -1).join(' ') === chain.slice(0, -1).join(' '));
    if (named.length > 0) return exact.length > 0 ? exact : named;
  }
  return [];
}

/** A computed title is known only by the fixed text in it. */
function isNamed({ chain, kind }: TestBlock, title: string): boolean {
  const own = chain.at(-1) ?? '';
  if (kind === 'other') return own.split(/\$\{[^}]*\}|\$[\w.]+|%./).every((piece) => title.includes(piece));
  return own === title.trim() || own === title.replace(/\[.*\]$/s, '');
}
