// Code that cannot run: it follows a statement that always leaves its block, or stands under a constant condition.
// The syntax tree decides. Most code is plainly behind neither, and for that the file is not parsed.
import type { Node } from 'web-tree-sitter';
import type { Source } from './source.js';
import { FALSE, isBehindSuspect, TRUE } from './suspect-code.js';

const words = (list: string) => new Set(list.split(/\s+/));

const BLOCKS =
  words(`program module statement_block block compound_statement statement_list constructor_body colon_block
  switch_case switch_default case_statement default_statement switch_block_statement_group switch_section expression_case
  default_case type_case body_statement block_body begin then else do do_group else_clause elif_clause case_item
  preproc_if preproc_ifdef preproc_else preproc_elif`);
const LEAVES = /^(?:(?:return|throw|raise|break|continue|goto|exit)_(?:statement|expression)|return|break|next)$/;
const LEAVING_CALLS: Record<string, [type: RegExp, start: RegExp]> = {
  go: [/^call_expression$/, /^panic\(/],
  rust: [/^macro_invocation$/, /^(?:panic|unreachable|todo|unimplemented)!/],
  ruby: [/^(?:call|identifier)$/, /^raise(?:$|[ (])/],
  bash: [/^command$/, /^(?:exit|return)(?:$|\s)/],
};
/** What is in force wherever it stands in its block, and what belongs to another branch or case. */
const STANDS_APART =
  /^(?:(?:generator_)?function_declaration|local_function_statement|\w+_item|(?:interface|type_alias|use)_declaration|import_statement|preproc_(?:el\w+|def|function_def)|else(?:_clause)?|elif_clause|rescue|ensure)$/;
const LABELS = ['labeled_statement', 'named_label_statement'];

/** Of each block, so that its fixes need not each go through it. */
const cutOffIn = new WeakMap<Node, Set<Node>>();

/** Whether the code at `position` can never run. */
export function isUnreachable(source: Source, position: number): boolean {
  const grammar = source.languageAt(position)?.grammar;
  if (!grammar || !(source.isParsed() || isBehindSuspect(source, position))) return false;
  const path = source.syntaxAt(position).map(({ node }) => node);
  return path.some((parent, depth) => {
    const child = path[depth + 1];
    if (!child || !(isNeverChosen(parent, child, grammar) || followsExit(parent, child, grammar))) return false;
    // A `goto` can lead into any dead code.
    const target = path.at(-1) ?? child;
    return !/^(?:cpp|go|php|c-sharp)$/.test(grammar) || !hasLabel(child, target.startIndex);
  });
}

function hasLabel(node: Node, before = Infinity): boolean {
  return node
    .descendantsOfType([...LABELS, 'case_statement'])
    .some(
      (label) =>
        label.startIndex < before && (LABELS.includes(label.type) || label.parent?.parent?.type !== 'switch_statement'),
    );
}

function isNeverChosen(parent: Node, child: Node, grammar: string): boolean {
  const left = parent.childForFieldName('left');
  if (left && !left.equals(child)) {
    const decides = deciderOf(parent);
    return decides !== undefined && constantOf(left, grammar) === decides;
  }
  const condition = parent.childForFieldName('condition');
  if (
    !condition ||
    condition.equals(child) ||
    /^(?:do|for|switch|preproc)_|^(?:while|until)_modifier/.test(parent.type)
  )
    return false;
  if (child.startIndex < condition.startIndex && !parent.type.endsWith('_modifier')) return false;
  const otherwise =
    /^el(?:se|s?if)/.test(child.type) || parent.childForFieldName('alternative')?.equals(child) === true;
  return constantOf(condition, grammar) === (otherwise !== /^(?:unless|until)/.test(parent.type));
}

/** The value of one operand that settles `a && b` or `a || b`. */
function deciderOf(node: Node): boolean | undefined {
  const operator = node.childForFieldName('operator')?.type ?? '';
  return /^(?:&&|and)$/.test(operator) ? false : /^(?:\|\||or)$/.test(operator) ? true : undefined;
}

function constantOf(node: Node, grammar: string): boolean | undefined {
  const operands = node.namedChildren.filter(({ type }) => type !== 'comment');
  const [first] = operands;
  const decides = deciderOf(node);
  if (decides !== undefined) return operands.some((one) => constantOf(one, grammar) === decides) ? decides : undefined;
  if (first && operands.length === 1 && /^(?:parenthesized_|condition_clause)/.test(node.type))
    return constantOf(first, grammar);
  if (first && /^(?:!|not)$/.test(node.firstChild?.type ?? '')) {
    const value = constantOf(first, grammar);
    return value === undefined ? undefined : !value;
  }
  // In Ruby and the shell a number is no truth value.
  if (node.endIndex - node.startIndex > 9 || (/^(?:ruby|bash)$/.test(grammar) && /^\d/.test(node.text)))
    return undefined;
  return new RegExp(`^${TRUE}$`).test(node.text) || (new RegExp(`^${FALSE}$`).test(node.text) ? false : undefined);
}

function followsExit(block: Node, child: Node, grammar: string): boolean {
  const isBlock = BLOCKS.has(block.type) || (grammar === 'bash' && block.type === 'if_statement');
  if (!isBlock || STANDS_APART.test(child.type) || child.hasError) return false;
  if (grammar === 'php' && /^(?:function_definition|class_declaration)$/.test(child.type)) return false;
  const cutOff = cutOffIn.get(block) ?? statementsCutOff(block.namedChildren, grammar);
  cutOffIn.set(block, cutOff);
  return cutOff.has(child);
}

function statementsCutOff(statements: Node[], grammar: string): Set<Node> {
  const cutOff = new Set<Node>();
  let hasLeft = false;
  for (const [index, statement] of statements.entries()) {
    if (hasLeft) cutOff.add(statement);
    const before = statements[index - 1];
    hasLeft ||= alwaysLeaves(statement, grammar) && !before?.hasError && before?.type !== 'attribute_item';
    // What the parser cannot read may be a macro that makes a label, or a condition.
    hasLeft &&= !statement.hasError && !/^(?:case_statement|switch_label)$/.test(statement.type);
    hasLeft &&= grammar === 'javascript' || grammar === 'python' || !hasLabel(statement);
  }
  return cutOff;
}

function alwaysLeaves(node: Node, grammar: string): boolean {
  const { type, firstNamedChild } = node;
  if (LEAVES.test(type)) return true;
  if (type === 'expression_statement') return firstNamedChild !== null && alwaysLeaves(firstNamedChild, grammar);
  if (/^(?:statement_block|block|compound_statement|statement_list)$/.test(type)) {
    if (node.hasError || hasLabel(node)) return false;
    const first = node.namedChildren.find(({ type }) => !type.endsWith('comment'));
    return first !== undefined && alwaysLeaves(first, grammar);
  }
  const [condition, body] = [node.childForFieldName('condition'), node.childForFieldName('consequence')];
  if (condition && body) return constantOf(condition, grammar) === true && alwaysLeaves(body, grammar);
  const [callType, start] = LEAVING_CALLS[grammar] ?? [];
  return callType?.test(type) === true && start?.test(node.text) === true;
}
