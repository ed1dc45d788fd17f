// The tests that a file declares, found by the look of their first lines. A name that only occurs in it is none.
import { fromBytes, type Source } from '../../fixes/match/source.js';

export interface Declaration {
  source: Source;
  position: number;
  /** The groups or classes around it, and then its own name. */
  chain: string[];
  /** It is one test whose name is fixed, and no group, template or helper. */
  isTest: boolean;
}

const CALL = String.raw`(?<![\w.])(?:(?:t|Deno|RSpec)\.)?(test|it|specify|scenario|describe|suite|context|TEST_CASE)(?:\.\w{1,20}){0,3}[ (]\s{0,99}`;
/** The second call of `test.each(…)('title', …)`. */
const SECOND_CALL = String.raw`[)\x60]\(\s{0,99}`;
const TITLE = String.raw`(?:${CALL}|${SECOND_CALL})(['"\x60])((?:(?!\2)[^\\\n]|\\.){1,500})\2`;
const DEFINITION = String.raw`\b(def|fn|func|function|fun|void|Task|class|mod) (?:\([^()\n]{0,99}\) )?([\w\x80-\xff]{1,300}|\x60[^\x60\n]{1,300}\x60)`;
const MACRO = String.raw`\bTEST(?:_[FP])?\((\w{1,99}), ?(\w{1,200})\)`;
const SCENARIO = String.raw`\bScenario(?: Outline)?: ([^\n]{1,500})`;
const DECLARATION = new RegExp([TITLE, DEFINITION, MACRO, SCENARIO].join('|'), 'g');
const ANNOTATED = /(?:@\w*Test|#\[(?:\w+::)?test|\[(?:Fact|Theory|Test\w*))\b[^{};]*$/;

export function declarationsIn(source: Source): Declaration[] {
  const found: Declaration[] = [];
  const open: { indent: number; line: number; name: string }[] = [];
  let [line, indent, lineEnd] = [0, 0, -1];
  for (const match of source.text.matchAll(DECLARATION)) {
    const { 1: call, 3: title, 4: keyword, 5: defined, 6: suite, 7: macro, 8: scenario, index: position } = match;
    if (position > lineEnd) {
      line = source.lineStart(position);
      lineEnd = source.text.indexOf('\n', position) >>> 0;
      indent = source.text.slice(line, position + 1).search(/\S/);
    }
    const name = fromBytes(
      title?.replace(/\\(['"`\\])/g, '$1') ?? defined?.replaceAll('`', '') ?? macro ?? scenario ?? '',
    );
    const closesGroup = (group: (typeof open)[number]) =>
      group.indent >= indent && (group.line !== line || open.length > 20);
    for (let group = open.at(-1); group && closesGroup(group); group = open.at(-1)) open.pop();
    const isGroup = /^(?:describe|suite|context|class|mod)$/.test(call ?? keyword ?? '');
    const isFunction = defined !== undefined && !isGroup;
    const isTest = isFunction
      ? (/^test/i.test(name) && !/\.[cm]?[jt]sx?$/.test(source.path)) ||
        ANNOTATED.test(source.text.slice(Math.max(0, position - 200), position))
      : !isGroup && (title === undefined || (call !== undefined && !name.includes('${')));
    // A helper is no test, and reports do not name it among the groups.
    if (isFunction && !isTest) continue;
    const chain = [...open.map((group) => group.name), ...(suite ? [suite] : []), name.trim()];
    found.push({ source, position, chain, isTest });
    if (isGroup || (title !== undefined && open.at(-1)?.line !== line)) open.push({ indent, line, name: name.trim() });
  }
  return found;
}

/** Asked only of those that a spec names, since it may take the tokenizer. */
export function isLive({ source, position }: Declaration): boolean {
  return !source.mayBeInComment(position) || !source.inComment(position);
}
