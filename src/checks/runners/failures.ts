// Runners call it a failure too when a test never got to the code that it tests. This tells the two apart.
import { posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { isIn, type TestOutline } from '../../source/test-outline.js';

const NOT_LOADED = [
  /Cannot find (?:module|package)|MODULE_NOT_FOUND|does not provide an export named|Named export '.*' not found/,
  /Failed to (?:resolve (?:import|entry)|load url|parse source)|Transform failed|Parse failure|PARSE_ERROR/,
  /ERR_(?:PACKAGE_(?:PATH_NOT_EXPORTED|IMPORT_NOT_DEFINED)|REQUIRE_ESM|UNKNOWN_FILE_EXTENSION|UNSUPPORTED_DIR_IMPORT)/,
  /Jest encountered an unexpected token|Missing ".*" specifier in|async def functions are not natively supported/,
  /^(?:E +)?(?:\w+: )?(?:ModuleNotFoundError|ImportError|IndentationError)\b|No module named |cannot import name /m,
  /NoClassDefFoundError|ClassNotFoundException|NoSuch(?:Method|Field)Error|\bLoadError\b|Unresolved compilation/,
  // An error in the top level of a module that the test's body imports.
  /^\S+:\d+: in <module>$/m,
  /^\s+at (?:async )?(?:Module\._compile|ModuleJob(?:Sync)?\.\w+|ModuleLoader\.\w+|wrapSafe|compileSourceTextModule) /m,
  /^\s+at .*\b(?:_execModule|requireModule(?:OrMock)?|runInlinedModule|runModule|directRequest)\b/m,
];
const TIMED_OUT = /Test timed out in|Exceeded timeout of|Timeout of \d+ms exceeded|Failed: Timeout|testTimeoutFailure/;
const HOOK_FRAME =
  /Hook timed out|^\s+at .*(?:_callCircusHook|callSuiteHook|[/.](?:setup|setupTests|setup-\w+)\.[cm]?[jt]s:)/m;

/** Each has the name that is missing, or a call that the code does not take. */
const MISSING = [
  /(?:(?<![\w$])([\w$]+)\)?(?:\(\.\.\.\))?)? is not (?:a function|a constructor|defined)/,
  /(?<!'NoneType' object )(?:has no|does not have the) attribute '(\w+)'/,
  /unexpected keyword argument '(\w+)'|(\w+)\(\) (?:takes|missing) .*argument|name '(\w+)' is not defined/,
  /(?:[Pp]roperty|export) ["`']?([\w$]+)["`']? (?:does not exist|is not defined)|^(?:Error: )?(\w+) does not exist/m,
  /non-existent (?:own )?property (\w+)|argument 'methodName' must be a method|= hasattr\(.*'(\w+)'\)/,
  /undefined method [`']([\w?!]+)'|uninitialized constant ([\w:]+)|undefined (?:function|method) ([\w:\\]+)/,
];

/** How compilers and loaders say that a module, an export or a member is not there. */
const UNWRITTEN = [
  /Cannot find (?:module|package)|Failed to (?:resolve import|load url)|does not provide an export|export '.*' not found/,
  /is not a (?:function|constructor)|No module named|cannot import name|has no attribute|unexpected keyword argument/,
  /\bundefined: \w|has no field or method|unknown field|too many arguments|is not in (?:std|GOROOT)|no non-test Go files/,
  /error\[E0(?:061|412|422|425|432|433|560|583|599|609)\]|cannot find symbol|cannot be applied to given types/,
];
/** A name such as `lodash` or `@scope/name` is one to install, and not to write. */
const UNINSTALLED =
  /(?:Cannot find (?:module|package)|Failed to (?:resolve import|load url)) ['"]?(?:@[\w.-]+\/)?[\w-]+['" ]/;

/** Whether a test has not run for want of code of the project's own. */
export const lacksCode = (why = '') => UNWRITTEN.some((pattern) => pattern.test(why)) && !UNINSTALLED.test(why);

/** The name that a failure says is not there: empty where it does not say which. */
export function missingIn(detail: string): string | undefined {
  const found = MISSING.map((pattern) => pattern.exec(withoutSource(detail))).find(Boolean);
  return found ? (found.slice(1).find(Boolean) ?? '') : undefined;
}

/** Why a failure in `file` says nothing about the code, if it does not. */
export function excuseFor(detail: string, file: string, outline: TestOutline, blursHooks = false): string | undefined {
  const [said, { tests, hooks }] = [withoutSource(detail), outline];
  if (NOT_LOADED.some((pattern) => pattern.test(said))) return 'an import failed';
  const frames = framesIn(said);
  const isOwn = ({ path }: Frame) => posix.basename(path) === posix.basename(file);
  const lines = frames.filter(isOwn).map(({ line }) => line);
  const reaches = (blocks: typeof hooks) => lines.some((line) => blocks.some((block) => isIn(block, line)));
  if (HOOK_FRAME.test(said) || reaches(hooks)) return 'a hook failed';
  if (TIMED_OUT.test(said)) return 'it timed out';
  if (blursHooks && hooks.length > 0 && !reaches(tests) && !isOnlyOfTests(frames.findLast(isOwn)?.name, outline))
    return 'a hook may have failed';
  if (missingIn(said) !== undefined && frames[0] && isOwn(frames[0])) return 'what it uses is not there';
  return undefined;
}

/** After an `await`, a stack may end in a helper. No hook calls one whose name stands only once outside the tests. */
function isOnlyOfTests(helper: string | undefined, { tests, shared }: TestOutline): boolean {
  const wordsIn = (texts: string[]) => texts.join('\n').match(/[\w$]+/g) ?? [];
  const countIn = (texts: string[]) => wordsIn(texts).filter((word) => word === helper).length;
  // A test with a computed title is part of what is shared.
  const computed = tests.flatMap(({ kind, text }) => (kind === 'other' ? text : []));
  return countIn(tests.map(({ text }) => text)) > 0 && countIn([shared]) - countIn(computed) === 1;
}

interface Frame {
  path: string;
  /** Counted from 0. */
  line: number;
  /** Of a JavaScript function. */
  name: string | undefined;
}

/** The innermost first, without those of the language and of installed packages. */
function framesIn(detail: string): Frame[] {
  const script = [...detail.matchAll(/^\s+at (?:.*? \()?(.+?):(\d+):\d+\)?$/gm)];
  const python = [...detail.matchAll(/^(\S.*\.py):(\d+): in /gm)].reverse();
  return [...script, ...python]
    .map(([whole, path = '', line]) => ({
      path: path.replaceAll('\\', '/').replace(/\?.*/, ''),
      line: Number(line) - 1,
      name: /at (?:async )?([\w$]+) \(/.exec(whole)?.[1],
    }))
    .filter(({ path }) => !/(?:^| )node:|\/(?:node_modules|site-packages|lib\/python[\d.]+)\//.test(path));
}

/** pytest shows a line of source under each frame, and that may mention any error. */
function withoutSource(detail: string): string {
  return detail.replace(/^(\S.*\.py:\d+: in .*\n)(?: {4}.*\n)+/gm, '$1');
}

/** The line of an error or of a program's output that says the most. */
export function gistOf(text: string): string {
  const lines = stripVTControlCharacters(text)
    .split('\n')
    .map((line) => line.trim().replace(/^E +/, ''))
    .filter((line) => /\w/.test(line));
  const telling = /^\w*(?:Error|Exception)\b.*: |^Cannot find |No module named|\.go:\d+:\d+: |^panic: /;
  // pytest calls whatever has stopped a file from loading a "collection failure".
  const raised = lines[0] === 'collection failure' ? /^E +(.+)/m.exec(text)?.[1] : undefined;
  return lines.find((line) => telling.test(line)) ?? raised ?? lines[0] ?? '';
}
