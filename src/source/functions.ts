// The outermost functions of a file, or its own variables, as far as its grammar is one that we can empty.
import type { Node } from 'web-tree-sitter';
import { parse } from './parser.js';
import type { SourceText, Span } from './text.js';

/** The node lasts until the next file is parsed. `inner` is a function's body, or a variable's value. */
interface Piece extends Span {
  /** Its own name and those around it. Undefined for a callback. */
  name: string | undefined;
  text: string;
  node: Node;
  inner: Node;
  innerSpan: Span;
}

const FUNCTION =
  /^(?:(?:generator_)?function(?:_declaration|_expression|_definition|_item)?|arrow_function|method_(?:definition|declaration))$/;

export const canBeEmptied = (grammar = '') => /^(?:javascript|typescript|tsx|python|go|java|rust)$/.test(grammar);

/** In order. The parser must have been started. */
function piecesOf({ text, language }: SourceText, kind: 'functions' | 'variables'): Piece[] {
  const grammar = language?.grammar ?? '';
  const tree = canBeEmptied(grammar) ? parse(grammar, text) : undefined;
  if (!tree) return [];
  const visit = (node: Node, outer: string[], isNamed: boolean): Piece[] => {
    if (isRustTest(node)) return [];
    const label = ['name', 'key', 'left', 'property'].map((field) => node.childForFieldName(field)).find(Boolean);
    const owner = node.childForFieldName(node.type === 'impl_item' ? 'type' : 'receiver');
    const names = [...outer, ...[owner, label].flatMap((one) => one?.text ?? [])];
    const isFunction = FUNCTION.test(node.type);
    const inner = kind === 'functions' ? isFunction && node.childForFieldName('body') : valueIn(node);
    if (!inner) return isFunction ? [] : node.namedChildren.flatMap((child) => visit(child, names, Boolean(label)));
    const whole = tree.spanOf(node);
    const name = label || isNamed ? names.join('.') : undefined;
    return [{ ...whole, name, text: text.slice(whole.start, whole.end), node, inner, innerSpan: tree.spanOf(inner) }];
  };
  return visit(tree.root, [], false);
}

/** The pieces of `after` that `before` does not have as they are, each with the text of its earlier self. */
export function freshPieces(before: SourceText | undefined, after: SourceText, kind: 'functions' | 'variables') {
  const old = before ? piecesOf(before, kind) : [];
  const all = piecesOf(after, kind);
  const isIn = (pieces: Piece[], { name, text }: Piece) => pieces.some((one) => one.name === name && one.text === text);
  // Java's overloads share a name, and one that is still there is no other's earlier self.
  const gone = old.filter((one) => one.name !== undefined && !isIn(all, one));
  return all
    .filter((one) => !isIn(old, one))
    .map((one) => ({ ...one, earlier: gone.find(({ name }) => name === one.name)?.text }));
}

function isRustTest(node: Node): boolean {
  if (!/^(?:mod|function)_item$/.test(node.type)) return false;
  for (let above = node.previousNamedSibling; above?.type === 'attribute_item'; above = above.previousNamedSibling)
    if (/\btest\b/.test(above.text) && !/\bnot\(|cfg_attr/.test(above.text)) return true;
  return false;
}

function valueIn(node: Node): Node | null {
  if (node.type === 'variable_declarator') return node.childForFieldName('value');
  const isSet =
    node.type === 'assignment' || /^(?:module\.)?exports\./.test(node.childForFieldName('left')?.text ?? '');
  return isSet ? node.childForFieldName('right') : null;
}
