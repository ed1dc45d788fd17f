import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { WitnessError } from '../../ledger/errors.js';
import { keywordsFor } from '../../src/agents/specs/criteria/keywords.js';
import { parseCriteria } from '../../src/agents/specs/criteria/parse.js';
import { Markdown } from '../../src/agents/specs/markdown.js';
import { configFromText } from '../../src/config/config.js';
import { codes, ids } from '../support/sandbox.js';

const HEADING = '## Acceptance Criteria';
const STEPS = 'Given a cart, when I pay, then it is empty';
const CLAUSES = ['a cart', 'I pay', 'it is empty'];

function parse(text, specs = {}) {
  const keywords = keywordsFor(configFromText(JSON.stringify({ specs })).specs);
  return parseCriteria(new Markdown('spec.md', Buffer.from(text)), keywords);
}
const section = (...lines) => parse([HEADING, '', ...lines].join('\n'));
const clauses = ({ given, when, then }) => [given, when, then];

const FORMS: ((id: string) => string)[] = [
  ...['- **#:** ', '**#:** ', '**#**: ', '- #: ', '#: ', '- # (note): ', '- **# (a (b) c):** ', '# (note) '],
  ...[
    '1. #: ',
    '2) **#** ',
    '- [ ] #: ',
    '* [x] **#:** ',
    '- # — ',
    '- __#:__ ',
    '> - #. ',
    '- [#] ',
    '- ✅ **#:** ',
    '### #: Pay\n\n',
  ],
].map((form) => (id) => form.replace(/#(?![#])(?<!##)/, id) + STEPS);
FORMS.push(
  (id) => `- ${id}: GIVEN a cart / WHEN I pay / THEN it is empty`,
  (id) => `- ${id}: given a\n  cart when I\npay then it is empty`,
  (id) => `- ${id}: Paying\n  - **Given** a cart\n  - **When** I pay\n  - **Then** it is empty`,
  (id) => `**${id}**\n\nGiven: a cart\n\nWhen: I pay\n\nThen: it is empty`,
  (id) => `| ID | Given | When | Then |\n| --- | --- | --- | --- |\n| ${id} | a cart | I pay | it is empty |`,
  (id) => `ID | Criterion\n--- | ---\n**${id}** | ${STEPS}`,
);

describe('forms', () => {
  test.each(FORMS.map((form) => form('AC-1')))('reads %j', (text) => {
    const { criteria, problems } = section(text);
    expect([ids(criteria), criteria.map(clauses), problems]).toEqual([['AC-1'], [CLAUSES], []]);
  });

  test('reads ids with letters and parts, in any case, on lines that follow each other', () => {
    const written = ['AC-1a', 'AC-T1', 'AC-S6-1', 'AC-2.1', 'AC-AUTH-3', 'ac-4'];
    const { criteria } = section(...written.map((id) => `**${id}:** ${STEPS}`));
    expect(criteria.map(({ id, line }) => [id, line])).toEqual(
      written.map((id, at) => [id.replace('ac', 'AC'), at + 3]),
    );
  });

  test.each([
    '# ACCEPTANCE CRITERIA',
    '### 4.2 Acceptance criteria (MVP)',
    '## IV. Acceptance Criteria:',
    '## ✅ **Acceptance Criteria** for the cart',
    '## Abnahme / Acceptance Criteria',
    'Acceptance Criteria\n---',
    '**Acceptance Criteria:**',
  ])('finds the section %j', (heading) => {
    expect(ids(parse(`${heading}\n- AC-1: ${STEPS}`).criteria)).toEqual(['AC-1']);
  });

  test('tells a keyword from the same word in a clause or in code', () => {
    const [criterion] = section('- AC-1: Given a user who pays when asked / When `then()` runs / Then none').criteria;
    expect(clauses(criterion)).toEqual(['a user who pays when asked', '`then()` runs', 'none']);
  });

  test('reads other languages by the config', () => {
    const specs = JSON.parse(
      '{"headings":["Akzeptanzkriterien","受け入れ基準"],"given":["Gegeben sei","前提"],"when":["Wenn","もし"],"then":["Dann","ならば"],"test":["Prüfung"],"placeholders":["folgt"]}',
    );
    const text =
      '## Akzeptanzkriterien\n- AC-1: Gegeben sei A, wenn B, dann C\n  Prüfung: a.py, folgt\n## 受け入れ基準\n- AC-2：前提甲、もし乙、ならば丙';
    expect(parse(text, specs).criteria.map((one) => [...clauses(one), one.tests])).toEqual([
      ['A', 'B', 'C', ['a.py']],
      ['甲', '乙', '丙', []],
    ]);
    expect(codes(parse(text).problems)).toContain('no-section');
  });
});

describe('what declares nothing', () => {
  test.each([
    `\`\`\`\n- AC-2: ${STEPS}\n\`\`\``,
    `<!--\n- AC-2: ${STEPS}\n-->`,
    'AC-2 was dropped, and **AC-3** too.',
    '**AC-2** is for later.',
    `Write \`- AC-2: ${STEPS}\`.`,
    'This differs from\nAC-2. That has no cart.',
    '  It is not as in\n  AC-2: there is a cart.',
    `- ~~AC-2: ${STEPS}~~`,
  ])('%j', (text) => {
    const { criteria, problems } = section(`- AC-1: ${STEPS}`, '', text);
    expect([ids(criteria), problems]).toEqual([['AC-1'], []]);
  });

  test('a title that mentions the section is not the section', () => {
    expect(parse(`# Fix the parser of Acceptance Criteria\n- AC-1: ${STEPS}`).criteria).toEqual([]);
  });
});

describe('problems', () => {
  const found = ({ problems }) => problems.map(({ code, line, severity }) => `${code} ${line} ${severity}`);

  test.each([
    [['Soon.'], ['no-criteria 1 error']],
    [[`- AC-1: ${STEPS}`, `- ac-1: ${STEPS}`], ['duplicate-id 4 error']],
    [['- AC-1: Given a cart, then it is empty'], ['missing-clause 3 error']],
    [['- AC-1: Given / When / Then'], ['missing-clause 3 error']],
    [['- AC-1: Given <precondition> When [action] Then TBD'], ['missing-clause 3 error']],
    [
      ['- AC-1: Given a, when b', '- AC-2: Then c'],
      ['missing-clause 3 error', 'missing-clause 4 error'],
    ],
    [
      ['- AC-1: Paying', `- ${STEPS}`],
      ['missing-id 4 error', 'missing-clause 3 error'],
    ],
    [
      [`- AC-1: ${STEPS}`, '- AC2: It is quick', '- [ ] It is safe'],
      ['missing-id 4 error', 'missing-id 5 error'],
    ],
    [[`**AC-1** ${STEPS}`, '**AC-2** It is quick'], ['missing-clause 4 error']],
    [[`**AC-1** ${STEPS}`, '', '**AC-2 Speed**', '', 'It is quick'], ['missing-clause 5 error']],
    [[`AC-1 (new) ${STEPS}`, '', 'AC-2 (new) It is quick'], ['missing-clause 5 error']],
    [[`- AC-1: ${STEPS}`, '- It is quick'], ['missing-id 4 warning']],
    [[`- AC-1: ${STEPS}`, '## Notes', '- AC-1: is hard', `- AC-2: ${STEPS}`], ['wrong-section 6 warning']],
  ])('%j', (lines, expected) => {
    expect(found(section(...lines))).toEqual(expected);
  });

  test('criteria under the wrong heading are told so', () => {
    const { criteria, problems } = parse(`## Expected Behavior\n- AC-1: ${STEPS}`);
    expect([criteria, codes(problems)]).toEqual([[], ['no-section', 'wrong-section']]);
    expect(problems[1]?.message).toContain('AC-1: declared under the heading "Expected Behavior"');
  });

  test('nesting that would hide a fence is refused, and so are too many lines and criteria', () => {
    expect(() => section(`${'- '.repeat(60)}a`, '```', `- AC-1: ${STEPS}`, '```')).toThrow(/spec.md:3 .* 100 levels/);
    expect(() => parse('\n'.repeat(1_000_000))).toThrow('1000000 lines');
    expect(() => section('>'.repeat(90) + ' a\n'.repeat(40_000))).toThrow('3000000 nested lines');
    expect(() => parse(`<a${' b=c'.repeat(4_000_000)}`)).toThrow('the length of an HTML tag');
    expect(() => section('|'.repeat(2_000_001))).toThrow('2000000 characters');
    expect(() => section('- AC-1: a\n'.repeat(10_001))).toThrow('10000 criteria');
  });
});

describe('test references', () => {
  const testsOf = (text) => section(`- AC-1: ${STEPS}${text}`).criteria[0]?.tests;

  test.each([
    ['\nTest: a.py::test_a', ['a.py::test_a']],
    [
      '\n\n        - **Tests:** `a.js::pays, twice`, Cart.pays; __tests__/b.js',
      ['a.js::pays, twice', 'Cart.pays', '__tests__/b.js'],
    ],
    ['\n- tests:\n  - `a.js` (new)\n  - b.js — for later', ['a.js', 'b.js']],
    ['\n  - Test: a.js,\n    b.js', ['a.js', 'b.js']],
    ['\n  - Test: `a.js` > "pays"\n  - Test: [b](test/b.js), TBD', ['a.js::pays', 'test/b.js']],
    ['\nTest: <Cart> renders', ['<Cart> renders']],
    ['\nTest: `pays` and test/b.js & `c.js`', ['pays', 'test/b.js', 'c.js']],
    ['\nTest: a.js and b.js, reads and writes', ['a.js', 'b.js', 'reads and writes']],
    ['\nTest: a.js, `missing: is refused`, `not yet paid`', ['a.js', 'missing: is refused', 'not yet paid']],
    ['. Test: todo.test.js', ['todo.test.js']],
    ['\n\n## Plan\n\nTest: a.js', []],
  ])('%j', (text, tests) => {
    expect(testsOf(text)).toEqual(tests);
  });

  test.each([
    ...[
      'TBD',
      'todo',
      'TODO write it',
      '_(to be added)_',
      '*(populated after the red phase)*',
      '<path>',
      '`<path>::<name>`',
    ],
    ...[
      'n/a',
      'N/A.',
      'none',
      '—',
      '...',
      '',
      '`TBD`',
      '`TODO: write it`',
      '`to be added`',
      'tests/<name>.py',
      'path/to/test.py',
      '[test]',
      'TBD, ask Kim',
    ],
  ])('%j is a placeholder', (text) => {
    expect(testsOf(`\n  - Test: ${text}`)).toEqual([]);
  });

  test('a table has them in a column', () => {
    const { criteria } = section('| # | ID | Text | Tests |', '|-|-|-|-|', `| 1 | AC-1 | ${STEPS} | \`a|b\`<br>c.js |`);
    expect(criteria.map((one) => [clauses(one), one.tests])).toEqual([[CLAUSES, ['a|b', 'c.js']]]);
  });
});

describe('properties', () => {
  test('any mix of forms, noise and line endings gives exactly the criteria that were written', () => {
    const noise = fc.constantFrom(
      '',
      `\`\`\`\n- AC-99: ${STEPS}\n\`\`\``,
      `<!-- AC-98: ${STEPS} -->`,
      '#### More\n\nSee AC-97.',
    );
    const parts = fc.array(fc.tuple(fc.constantFrom(...FORMS), noise), { minLength: 1, maxLength: 8 });
    fc.assert(
      fc.property(parts, fc.constantFrom('\n', '\r\n', '\r'), (written, ending) => {
        const text = [HEADING, ...written.flatMap(([form, after], at) => [form(`AC-${at + 1}`), after])].join('\n\n');
        const { criteria, problems } = parse(text.replaceAll('\n', ending));
        expect(problems).toEqual([]);
        expect(criteria.map((one) => [one.id, clauses(one)])).toEqual(
          written.map((_, at) => [`AC-${at + 1}`, CLAUSES]),
        );
        for (const { id, line } of criteria) expect(text.split('\n')[line - 1]).toContain(id);
      }),
      { numRuns: 300 },
    );
  });

  test('any text gives whole criteria that stand in it, or an error with a place', () => {
    const pieces = [
      HEADING,
      STEPS,
      '- AC-1: ',
      'AC-2',
      'Test:',
      'Given ',
      ...'\n \n \n | ` ``` * [ ( > <!-- --> - --- #'.split(' '),
    ];
    const piece = fc.oneof(
      { weight: 9, arbitrary: fc.constantFrom(...pieces) },
      fc.string({ unit: 'binary', maxLength: 4 }),
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 60, size: 'max' }), (chosen) => {
        const text = `${HEADING}\n${chosen.join('')}`;
        const lines = text.split(/\r\n|\r|\n/);
        const { criteria, problems } = parse(text);
        for (const { id, line } of criteria) expect(lines[line - 1]).toContain(id);
        for (const { line } of problems) expect(lines[line - 1]).toBeDefined();
        const isSound =
          criteria.length > 0 &&
          new Set(ids(criteria)).size === criteria.length &&
          criteria.flatMap(clauses).every(Boolean);
        expect(isSound || problems.some(({ severity }) => severity === 'error')).toBe(true);
      }),
      { numRuns: 1000 },
    );
    expect(() => parse(Buffer.from([0x41, 0xff]))).toThrow(WitnessError);
  });
});
