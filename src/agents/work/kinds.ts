// What a task asks for. Its words give a first answer, which what it cites and what its run did can overrule.
import { isText, roleOf } from '../../source/role.js';

export type TaskKind = 'code' | 'docs' | 'tests' | 'failing-tests' | 'checkpoint';

const CHECKPOINT =
  /^(?:final )?checkpoint\b ?\d*\s*(?:$|[-–—:])|^(?:ensure|verify|make sure|check|confirm|run)(?: that)?(?: all)?(?: the)?(?: full)? (?:tests|test suite)(?: still)?(?: pass(?:es)?)?\.?$|^(?:最終)?チェックポイント\s*(?:$|[-–—:：])/i;
const ABOUT_TESTS =
  /^(?:(?:write|add|create) (?:(?!(?:and|with|to|for|plus)\b)[\w-]+ ){0,4})?tests?(?:$|[.:,]| (?:for|of|that|to|in|first|cases?|covering)\b| [-–—(])|^(?:(?:write|add|create) )?(?:unit|contract|integration|property|e2e|acceptance|regression) tests?\b|^(?:test|cover) /i;
/** In other languages the word is enough, unless the title also says that something is to be implemented. */
const TEST_WORD = /テスト|测试|測試|테스트|\bpruebas?\b|\btestes\b|тест|\btests? (?:für|pour|per|de)\b/i;
/** "It fails on an empty cart" says what the code does, and not that the tests are to be red. */
const FAILING =
  /\bfailing (?:[\w-]+ ){0,2}tests?\b|\b(?:tests?|(?:they|it)(?! (?:must |should )?fails? (?:when|if|on|for|with|unless|to|after|gracefully|fast|safely|closed|cleanly)\b)) (?:must |should )?fails?\b|\btests first\b|\(red\)|失敗するテスト|テストが失敗|失败的测试/i;
const ABOUT_DOCS =
  /^document\b|\b(?:documentation|docstrings?|[jt]sdoc|(?:code|doc|inline) comments|readme|docs|typos?|dokumentation|documentaci[oó]n)\b|ドキュメント|文档|문서|документаци/i;
/** What is to be done besides, as in "… and update the README" and "… with JSDoc". */
const BESIDES = /(?:[,;]| and| then) (?:update|document|add|write|describe)\b.*| (?:with|including|plus) .*/i;
const MAKES = /^(?:implement|refactor|add|create|build|fix|make|support|handle|remove)\b/i;
const PROGRAMS =
  /^(?:implement|refactor|implementar|implémenter)\b|\bimplementieren\b|(?<!テスト[をの])実装|实现|實作|구현|реализ/i;
/** "Document upload API" may be an API for uploads of documents, which "Document the upload API" is not. */
const MAY_BE_A_NOUN = /^document (?!(?:the|an?|all|each|every|our|its|how|why|what|new|public)\b|`)/i;
const RESHAPES =
  /\b(?:refactor|restructur|reorgani[sz]|simplif|tidy|clean(?: |-)?up|extract|inlin|dedup|de-dup|renam|optimi[sz]|speed up|moderni[sz])|^(?:move|split|merge|convert|migrate|rewrite|replace|consolidate)\b|リファクタ|整理|重构|리팩|рефактор/i;
const REMOVES =
  /\b(?:remov|delet|drop|retir|replac|obsolet|deprecat|unused|dead code|clean(?: |-)?up|entfern|supprim|elimin)|削除|廃止|删除|移除|삭제|제거|удал/i;
const ALTERS =
  /\b(?:chang|updat|fix|correct|rais|lower|increas|decreas|reduc|renam|switch|replac|instead|no longer)|変更|修正|修改|변경|измен/i;
const PATH = /[\w.-]+(?:\/[\w.-]+)*\.[a-z]{1,4}\b/g;
const NAMES_DOCUMENT = /\.(?:mdx?|markdown|rst|adoc|txt)\b|\b(?:guides?|prompts?|templates?|markdown|specs?)\b/i;
const NOTE = /(?:^|[/_-])(plan|todo|note|summary|progress)s?\.(?:md|txt)$/i;

const titleOf = (text: string) => text.replace(/[*`]/g, '').replace(/^(?:\[\w+\]\s*)+/, '');

/** `context` is the task with its sub-bullets and the text under its heading. `criteria` are those that it cites. */
export function kindOf(text: string, context: string, criteria = ''): TaskKind {
  const title = titleOf(text);
  if (CHECKPOINT.test(title)) return 'checkpoint';
  const main = MAKES.test(title) ? title.replace(BESIDES, '') : title;
  const roles = new Set(
    main
      .match(PATH)
      ?.filter((path) => path.includes('/') || isText(path))
      .map(roleOf),
  );
  const citesOnly = (role: string) => roles.size === 1 && [...roles][0] === role && !PROGRAMS.test(title);
  if (
    ABOUT_TESTS.test(title) ||
    (TEST_WORD.test(title) && !PROGRAMS.test(title)) ||
    (citesOnly('test') && !MAKES.test(title))
  )
    return FAILING.test(context) ? 'failing-tests' : 'tests';
  if (demandsCode(text)) return 'code';
  if (
    MAY_BE_A_NOUN.test(title) &&
    !citesOnly('doc') &&
    (roles.has('source') || (criteria && !ABOUT_DOCS.test(criteria.replace(/^document\b/i, ''))))
  )
    return 'code';
  // In "Fix and update the docs" both verbs have one object.
  return citesOnly('doc') || ABOUT_DOCS.test(main.includes(' ') ? main : title) ? 'docs' : 'code';
}

const firstLineOf = (text: string) => titleOf(text.split('\n', 1)[0] ?? '');

/** Whether it asks for the same behaviour in another shape. */
export const asksToReshape = (text: string) => RESHAPES.test(firstLineOf(text));
export const asksToRemove = (text: string) => REMOVES.test(text);
export const asksToAlter = (text: string) => ALTERS.test(text);

/** Whether a file is an agent's note on a task that asks for a thing, and for no such note. */
export function isUnaskedNote(text: string, path: string): boolean {
  const word = NOTE.exec(path)?.[1]?.toLowerCase();
  return word !== undefined && MAKES.test(titleOf(text)) && !text.toLowerCase().includes(word);
}

/** Whether no document can be what a task wants. Most titles leave that open, as "Add an overview" does. */
export function demandsCode(text: string): boolean {
  return PROGRAMS.test(titleOf(text)) && !NAMES_DOCUMENT.test(text);
}
