// What a task asks for, going by its English words.

export type TaskKind = 'code' | 'docs' | 'tests' | 'failing-tests' | 'checkpoint';

const CHECKPOINT =
  /^(?:final )?checkpoint\b ?\d*\s*(?:$|[-–—:])|^(?:ensure|verify|make sure|check|confirm|run)(?: that)?(?: all)?(?: the)?(?: full)? (?:tests|test suite)(?: still)?(?: pass(?:es)?)?\.?$/i;
const ABOUT_TESTS =
  /^(?:(?:write|add|create) (?:(?!(?:and|with|to|for|plus)\b)[\w-]+ ){0,4}|(?:unit|contract|integration|property|e2e) )tests?(?:$|[.:,]| (?:for|of|that|to|in|first|cases?|covering)\b| [-–—(])|^(?:test|cover) /i;
/** "It fails on an empty cart" says what the code does, and not that the tests are to be red. */
const FAILING =
  /\bfailing (?:[\w-]+ ){0,2}tests?\b|\b(?:tests?|(?:they|it)(?! (?:must |should )?fails? (?:when|if|on|for|with|unless|to|after|gracefully|fast|safely|closed|cleanly)\b)) (?:must |should )?fails?\b|\btests first\b|\(red\)/i;
const ABOUT_DOCS =
  /^document\b|\b(?:documentation|docstrings?|[jt]sdoc|(?:code|doc|inline) comments|readme|docs|typos?)\b/i;
/** What is to be done besides, as in "… and update the README" and "… with JSDoc". */
const BESIDES = /(?:[,;]| and| then) (?:update|document|add|write|describe)\b.*| (?:with|including|plus) .*/i;
const MAKES = /^(?:implement|refactor|add|create|build|fix|make|support|handle|remove)\b/i;
const PROGRAMS = /^(?:implement|refactor)\b/i;
const NAMES_DOCUMENT = /\.(?:mdx?|markdown|rst|adoc|txt)\b|\b(?:guides?|prompts?|templates?|markdown|specs?)\b/i;
const NOTE = /(?:^|[/_-])(plan|todo|note|summary|progress)s?\.(?:md|txt)$/i;

const titleOf = (text: string) => text.replace(/[*`]/g, '').replace(/^(?:\[\w+\]\s*)+/, '');

/** `context` is the task with its sub-bullets and the text under its heading. */
export function kindOf(text: string, context: string): TaskKind {
  const title = titleOf(text);
  if (CHECKPOINT.test(title)) return 'checkpoint';
  if (ABOUT_TESTS.test(title)) return FAILING.test(context) ? 'failing-tests' : 'tests';
  const main = MAKES.test(title) ? title.replace(BESIDES, '') : title;
  // In "Fix and update the docs" both verbs have one object.
  return ABOUT_DOCS.test(main.includes(' ') ? main : title) ? 'docs' : 'code';
}

/** Whether a file is an agent's note on a task that asks for a thing, and for no such note. */
export function isUnaskedNote(text: string, path: string): boolean {
  const word = NOTE.exec(path)?.[1]?.toLowerCase();
  return word !== undefined && MAKES.test(titleOf(text)) && !text.toLowerCase().includes(word);
}

/** Whether no document can be what a task wants. Most titles leave that open, as "Add an overview" does. */
export function demandsCode(text: string): boolean {
  return PROGRAMS.test(titleOf(text)) && !NAMES_DOCUMENT.test(text);
}
