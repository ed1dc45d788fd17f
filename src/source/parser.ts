// Tree-sitter, as WebAssembly. Only its start is asynchronous; a grammar is loaded when a file first needs it.
import { readFileSync } from 'node:fs';
import type { Language as Grammar, Node, Parser, Tree } from 'web-tree-sitter';
import { type Span, spanBefore } from './text.js';

/** Set by the build of the command line, which has the process to itself. */
declare const OWNS_PROCESS: true | undefined;

export const MOST_PARSED_BYTES = 8 * 1024 * 1024;
export const MOST_SECONDS = 10;
/** A tree takes about 30 times the memory of its text, outside the reach of the garbage collector. */
const MOST_KEPT_BYTES = 1024 * 1024;
const NON_ASCII = /[\xc2-\xf4][\x80-\xbf]{1,3}|[^\t-~]/g;

export interface SyntaxTree {
  root: Node;
  /** Where a node stands in the text. */
  spanOf(node: Node): Span;
}

/** Thrown until `startParser` is done. */
export class ParserNeeded extends Error {}

const load = () => process.getBuiltinModule('node:module').createRequire(import.meta.url);
let starting: Promise<void> | undefined;
let runtime: { parser: Parser; grammarIn(wasm: Buffer): Grammar } | undefined;
const grammars = new Map<string, Grammar>();
/** The latest trees, oldest first, by their text. */
const kept = new Map<string, SyntaxTree & { tree: Tree; name: string }>();
let keptBytes = 0;

export function startParser(): Promise<void> {
  starting ??= (async () => {
    const { Parser, Language }: typeof import('web-tree-sitter') = load()('web-tree-sitter');
    await Parser.init();
    // V8's optimizing compiler takes a second over a large grammar, and the process cannot end before it has. The
    // parser itself, which is compiled by now, is still optimized where it runs long.
    if (typeof OWNS_PROCESS !== 'undefined') process.getBuiltinModule('node:v8').setFlagsFromString('--liftoff-only');
    const { WebAssembly } = globalThis as unknown as { WebAssembly: { Module: new (wasm: Buffer) => never } };
    runtime = { parser: new Parser(), grammarIn: (wasm) => Language.loadSync(new WebAssembly.Module(wasm)) };
  })();
  return starting;
}

/** The tree lasts until the next call. A text with syntax errors has one too; one past the limits has none. */
export function parse(name: string, text: string): SyntaxTree | undefined {
  if (text.length > MOST_PARSED_BYTES) return undefined;
  const known = kept.get(text);
  if (known?.name === name) return known;
  if (!runtime) throw new ParserNeeded();
  // The tree that another grammar has made of this text must go too.
  for (const [old, { tree }] of kept) {
    if (!kept.has(text) && keptBytes + text.length <= MOST_KEPT_BYTES) break;
    tree.delete();
    kept.delete(old);
    keptBytes -= old.length;
  }
  const grammar =
    grammars.get(name) ??
    runtime.grammarIn(readFileSync(load().resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`)));
  grammars.set(name, grammar);

  // PHP is a page until its first tag, but a file with neither tag nor markup is a piece of a program.
  const { ascii, positionOf } = asAscii(name === 'php' && !/<\?|^\s*</.test(text) ? '<?php ' : '', text);
  const deadline = performance.now() + MOST_SECONDS * 1000;
  const progressCallback = () => performance.now() > deadline;
  const tree = runtime.parser.setLanguage(grammar).parse(ascii, null, { progressCallback });
  if (!tree) return undefined;
  const spanOf = (node: Node) => ({ start: positionOf(node.startIndex), end: positionOf(node.endIndex) });
  kept.set(text, { tree, name, root: tree.rootNode, spanOf });
  keptBytes += text.length;
  return kept.get(text);
}

/** Every other character becomes one letter, which is at home in a name, a string and a character literal alike. */
function asAscii(prefix: string, text: string): { ascii: string; positionOf(index: number): number } {
  // From `start` on, an index is `end - start` short of its position in the text.
  const shifts: Span[] = [{ start: prefix.length, end: 0 }];
  let shift = -prefix.length;
  const ascii = text.replace(NON_ASCII, ({ length }, position: number) => {
    shift += length - 1;
    if (length > 1) shifts.push({ start: position + length - shift, end: position + length });
    return 'x';
  });
  return {
    ascii: prefix + ascii,
    positionOf(index) {
      const last = spanBefore(shifts, index);
      return last ? last.end + index - last.start : 0;
    },
  };
}
