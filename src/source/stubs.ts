// Functions that only stand in for their work.
import type { Node } from 'web-tree-sitter';
import { canBeEmptied, freshPieces } from './functions.js';
import { startParser } from './parser.js';
import type { SourceText } from './text.js';

export interface NewFunction {
  /** Its own, without those around it. */
  name: string;
  hasParameters: boolean;
  /** `constant` gives the same whatever it is asked, and `unwritten` says itself that it is still to do. */
  stub?: 'constant' | 'unwritten';
}

const UNWRITTEN =
  /^[\s{]*(?:(?:throw|raise|panic)\b.*(?:todo|not.?(?:yet.?)?implemented|unimplemented)|(?:todo|unimplemented)!)/is;
/** Whatever can reach beyond a function's own text. */
const REACHES = /call|invocation|new_|creation|this|self|super|await|yield|throw|raise|import|jsx/;
const NAME = /^(?:shorthand_(?:property|field)_)?identifier$/;
const BINDS = /^(?:variable_declarator|assignment|let_declaration|short_var_declaration)$/;

/** The named functions that are new or changed. */
export async function newFunctions(before: SourceText | undefined, after: SourceText): Promise<NewFunction[]> {
  if (!canBeEmptied(after.language?.grammar)) return [];
  await startParser();
  return freshPieces(before, after, 'functions').flatMap(({ name, node, inner }) => {
    if (name === undefined) return [];
    const listed = node.childForFieldName('parameters')?.namedChildren ?? [node.childForFieldName('parameter') ?? []];
    const hasParameters = listed.flat().some(({ text }) => !/^&?(?:mut )?(?:self|cls|this)\b/.test(text));
    return { name: name.replace(/^.*\.|['"]/g, ''), hasParameters, stub: stubIn(inner) };
  });
}

function stubIn(body: Node): NewFunction['stub'] {
  const isProse = ({ type, firstNamedChild }: Node) =>
    type.includes('comment') || (type === 'expression_statement' && firstNamedChild?.type === 'string');
  const statements = /block$/.test(body.type) ? body.namedChildren.filter((one) => !isProse(one)) : [body];
  if (statements.length === 1 && UNWRITTEN.test(statements[0]?.text ?? '')) return 'unwritten';
  const nodes = statements.flatMap(descendantsOf);
  const own = nodes
    .filter(({ type }) => BINDS.test(type))
    .map((one) => ['name', 'left', 'pattern'].map((field) => one.childForFieldName(field)?.text).find(Boolean));
  const reaches = ({ type, text }: Node) => REACHES.test(type) || (NAME.test(type) && !own.includes(text));
  return nodes.some(reaches) ? undefined : 'constant';
}

const descendantsOf = (node: Node): Node[] => [node, ...node.namedChildren.flatMap(descendantsOf)];
