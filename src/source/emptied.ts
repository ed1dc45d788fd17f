// A file in which the new code keeps its names and does nothing. A test that still passes says nothing about that code.
import type { Node } from 'web-tree-sitter';
import { canBeEmptied, freshPieces } from './functions.js';
import { startParser } from './parser.js';
import type { SourceText } from './text.js';

/**
 * What there is to empty: the `bodies` of new functions or the `values` of a module's new variables, with changed ones
 * put back as they were, or `every-body` that is new or changed.
 */
export type Filling = 'bodies' | 'values' | 'every-body';

/** Undefined where nothing of the kind is new. */
export async function emptied(
  before: SourceText | undefined,
  after: SourceText,
  filling: Filling,
): Promise<string | undefined> {
  const grammar = after.language?.grammar ?? '';
  if (!canBeEmptied(grammar) || (filling === 'values' && /^(?:java|rust)$/.test(grammar))) return undefined;
  await startParser();
  const fresh = freshPieces(before, after, filling === 'values' ? 'variables' : 'functions');
  if (fresh.length === 0) return undefined;
  return fresh.reduceRight((text, { start, end, node, innerSpan, earlier }) => {
    if (earlier !== undefined && filling !== 'every-body') return text.slice(0, start) + earlier + text.slice(end);
    const inner = text.slice(innerSpan.start, innerSpan.end);
    const nothing = filling === 'values' ? noValue(grammar) : emptyBody(grammar, node, inner);
    return text.slice(0, innerSpan.start) + nothing + text.slice(innerSpan.end);
  }, after.text);
}

const noValue = (grammar: string) => (grammar === 'python' ? 'None' : 'undefined');

/** Compilers refuse what is unused, so in their languages the body stays, behind a return of zero values. */
function emptyBody(grammar: string, node: Node, body: string): string {
  if (grammar === 'go') return `{ return ${goZeros(node.childForFieldName('result'))};${body.slice(1)}`;
  if (grammar === 'java') return `{ if (true) return ${javaZero(node.childForFieldName('type'))};${body.slice(1)}`;
  if (grammar === 'rust') return `{ if true { ${rustExit(node)}; }${body.slice(1)}`;
  return grammar === 'python' ? 'pass' : '{}';
}

function goZeros(result: Node | null): string {
  const results = result?.type === 'parameter_list' ? result.namedChildren : [result ?? []].flat();
  const isNamed = result?.type === 'parameter_list' && results.some((one) => one.childForFieldName('name'));
  return isNamed ? '' : results.map((one) => `*new(${one.text})`).join(', ');
}

function javaZero(type: Node | null): string {
  const zeros: Record<string, string> = {
    void_type: '',
    boolean_type: 'false',
    integral_type: '0',
    floating_point_type: '0',
  };
  return zeros[type?.type ?? ''] ?? 'null';
}

/** Most of Rust's types have no value to give, and there the function does not return. */
function rustExit(node: Node): string {
  const type = node.childForFieldName('return_type');
  const hasDefault = !type || type.type === 'primitive_type' || /^(?:String$|Vec<|Option<)/.test(type.text);
  return hasDefault && !/^(?:pub\S* )?const\b/.test(node.text) ? 'return Default::default()' : 'panic!()';
}
