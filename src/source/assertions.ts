// What can be told from a test's text about what it checks.

const ASSERTION = /\b(?:assert|expect)|\.should\b|\bt\.(?:Error|Fatal|Fail)|\braises\b/i;
const ALWAYS_HOLDS = /\bexpect\(true\)\.\w+\((?:true)?\)|\bassert[.\w!]*[( ]true\)?(?=;|\s*(?:$|[)}]))/gim;
const STRING = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`$]*`/g;
const ASSERT_MODULE = /\brequire\(['"](?:node:)?assert(?:\/strict)?['"]\)/g;
/** How a statement starts that checks something, or fails outright. */
const CHECK =
  /\b(?:assert\w*|expect|require(?=\.)|self\.(?:assert\w*|fail)|pytest\.fail|t\.\w+|fail|panic|todo|unimplemented|(?:throw(?: new)?|raise) \w+)\b/gi;
const VALUE = /\b(?:true|false|null|none|nil|undefined|pass|t)\b/gi;
const BRANCH = /\b(?:if|else|try|catch|except|for|while|switch|match|select|with|function|func|lambda|def)\b|=>|->/;

/** A test's code without the checks that cannot fail. */
export const withoutTruisms = (code: string) => code.replace(ALWAYS_HOLDS, '');

export const asserts = (code: string) => ASSERTION.test(withoutTruisms(code));

/** The numbers, and what the strings hold. */
export function literalsIn(code: string): string[] {
  const numbers = code.replace(STRING, '').match(/(?<![\w.$])\d+(?:\.\d+)?/g) ?? [];
  return [...numbers, ...(code.match(STRING) ?? []).map((text) => text.slice(1, -1))];
}

const usesCode = (code: string) => /(?<![\w$.])[A-Za-z_$]/.test(code.replace(CHECK, '').replace(VALUE, ''));

/** Whether a test ends the same whatever the code does: it uses none, or it comes to something like `assert(false)`. */
export function isConstant(test: string): boolean {
  const text = test.replace(ASSERT_MODULE, 'assert').replace(STRING, "''");
  const head = /^\s*(?:async )?def [^:]*?\)[^:\n]*:/.exec(text) ?? /=>\s*\{?|\)[^(){}\n]*\{/.exec(text);
  if (!head) return false;
  const body = withoutTruisms(text.slice(head.index + head[0].length));
  if (!usesCode(body)) return true;
  const isBareCheck = (statement: string) =>
    statement.trim().search(CHECK) === 0 &&
    statement.split('(').length <= statement.split(')').length &&
    !usesCode(statement);
  return !BRANCH.test(body) && body.split(/;|\n(?=\s*[a-z])/i).some(isBareCheck);
}
