import * as v from 'valibot';
import { describe, expect, test } from 'vitest';
import { citationsIn } from '../../src/agents/specs/citations.js';
import { keywordsFor } from '../../src/agents/specs/criteria/keywords.js';
import { parseCriteria } from '../../src/agents/specs/criteria/parse.js';
import { Markdown } from '../../src/agents/specs/markdown.js';
import { parseTasks } from '../../src/agents/specs/task-list.js';
import { SpecsSchema } from '../../src/config/specs.js';
import { checkSpecs } from '../../src/index.js';
import { project } from '../support/flows.js';
import { CONFIG, codes, ids, Sandbox } from '../support/sandbox.js';

const KIRO_FILE = '.kiro/specs/cart/requirements.md';
const KIRO_TASKS = '.kiro/specs/cart/tasks.md';
const KIRO = [
  '# Requirements Document',
  '### Requirement 1: Totals',
  '**User Story:** As a buyer, I want a total.',
  '#### Acceptance Criteria',
  '1. WHEN a given item is added THEN the cart SHALL show',
  '   its total',
  '2. WHILE it is locked, IF an item is added, THE Cart SHALL refuse it',
  '   - with a reason',
  '#### Notes',
  '1. Taxes come later',
  '### Requirement 2',
  '#### Acceptance Criteria',
  '1. The cart shall round when it sums',
];
const SPEC_KIT = [
  '# Feature Specification: Cart',
  '### User Story 1 - Pay (Priority: P1)',
  '**Independent Test**: Pay for a cart.',
  '',
  '**Acceptance Scenarios**:',
  '',
  '1. **Given** a cart, **When** I pay, **Then** it is empty',
  '',
  '2. **Given** no cart, **Then** I cannot pay',
  '---',
  '### User Story 2 - Refund (Priority: P2)',
  '**Acceptance Scenarios**:',
  '1. **Given** a payment, **When** I ask, **Then** I get it back',
  '### Edge Cases',
  '- What happens when the bank is shut?',
  '### Functional Requirements',
  '- **FR-001**: System MUST take',
  '  cards',
  '- **FR-002a**: System MUST keep receipts, as FR-001 implies',
];
const OPENSPEC = [
  '## ADDED Requirements',
  '### Requirement: Paying',
  'The cart SHALL take cards.',
  '#### Scenario: Valid card',
  '- **WHEN** a given card is valid',
  '- **THEN** it is charged',
  '```',
  '#### Scenario: An example',
  '```',
  '## REMOVED Requirements',
  '### Requirement: Cheques',
  '#### Scenario: Old',
];
const TEST = { 'test/cart.test.js': "test('sums', () => {});\n" };
const LINKED = KIRO.toSpliced(6, 0, '   - Test: test/cart.test.js::sums');

async function read(name, text, files = {}) {
  const repo = new Sandbox().write({ [name]: text, ...files });
  return (await checkSpecs({ ...repo.options, files: [name] })).specs[0];
}
const clauses = ({ criteria }) => criteria.map(({ id, line, given, when, then }) => [id, line, given, when, then]);
const faults = ({ problems }) => problems.map(({ code, line, severity }) => `${severity} ${code} ${line}`);
const paths = ({ specs }) => specs.map(({ path }) => path);

describe('a spec is read as it stands', () => {
  test('Kiro', async () => {
    const spec = await read(KIRO_FILE, KIRO);
    expect([spec.dialect, spec.problems, ids(spec.requirements)]).toEqual(['kiro', [], ['1', '2']]);
    expect(clauses(spec)).toEqual([
      ['1.1', 5, null, 'a given item is added', 'the cart SHALL show its total'],
      ['1.2', 7, 'it is locked', 'an item is added', 'THE Cart SHALL refuse it with a reason'],
      ['2.1', 13, null, null, 'The cart shall round when it sums'],
    ]);
  });

  test('spec-kit, with its requirements apart', async () => {
    const spec = await read('spec.md', SPEC_KIT);
    expect([spec.dialect, spec.problems]).toEqual(['spec-kit', []]);
    expect(clauses(spec)).toEqual([
      ['US1.1', 7, 'a cart', 'I pay', 'it is empty'],
      ['US1.2', 9, 'no cart', null, 'I cannot pay'],
      ['US2.1', 13, 'a payment', 'I ask', 'I get it back'],
    ]);
    expect(spec.requirements).toEqual([
      { id: 'FR-001', line: 17, text: 'System MUST take cards' },
      { id: 'FR-002a', line: 19, text: 'System MUST keep receipts, as FR-001 implies' },
    ]);
  });

  test('OpenSpec, without what a delta removes', async () => {
    const spec = await read('spec.md', OPENSPEC);
    expect([spec.dialect, spec.problems]).toEqual(['openspec', []]);
    expect(clauses(spec)).toEqual([['Paying / Valid card', 4, null, 'a given card is valid', 'it is charged']]);
    expect(spec.requirements).toEqual([{ id: 'Paying', line: 2, text: 'The cart SHALL take cards.' }]);
    expect(await read('spec.md', OPENSPEC.slice(9))).toMatchObject({ criteria: [], problems: [] });
  });

  test.each([
    [
      ['### Requirement 3', '1. It SHALL add', '1. It SHALL sum'],
      ['3.1', '3.2'],
    ],
    [
      ['### Requirement 3', '**Acceptance Criteria:**', '- It SHALL add', '- It SHALL sum'],
      ['3.1', '3.2'],
    ],
    [
      ['### Requirement 3', '3.1 It SHALL add', '3.2 ~~It SHALL sum~~', '3.3 It SHALL round'],
      ['3.1', '3.3'],
    ],
    [['## 1. Goal', '1. Sell', '## 2. Cart', '### Acceptance Criteria', '1. It SHALL add'], ['2.1']],
    [['### 要件1: 合計', '#### 受け入れ基準', '1. WHEN 品を足すTHEN 合計を示す'], ['1.1']],
    [['## Scenarios', '### Acceptance Scenarios', '1. **Given** a, **When** b, **Then** c'], ['US1.1']],
  ])('%j has %j', async (text, expected) => {
    const spec = await read('requirements.md', text);
    expect([ids(spec.criteria), spec.problems]).toEqual([expected, []]);
  });

  test.each([
    [KIRO.with(12, '1. WHEN it sums'), 'error missing-clause 13'],
    [KIRO.with(12, '1. When [event], the [system] shall [response]'), 'error missing-clause 13'],
    [KIRO.with(12, '1. TBD'), 'error missing-clause 13'],
    [KIRO.with(12, '1. It rounds'), 'warning missing-clause 13'],
    [KIRO.slice(0, 12), 'error no-criteria 11'],
    [KIRO.with(10, '### Requirement 1'), 'error duplicate-id 13'],
    [[...KIRO, '- It SHALL add'], 'error missing-id 14'],
    [SPEC_KIT.with(6, '1. **Given** [state], **When** [action], **Then** [outcome]'), 'error missing-clause 7'],
    [OPENSPEC.toSpliced(5, 1), 'error missing-clause 4'],
    [OPENSPEC.toSpliced(3, 3), 'error no-criteria 2'],
    [OPENSPEC.toSpliced(1, 8), 'error no-criteria 1'],
  ])('a fault is found: %#', async (text, fault) => expect(faults(await read('spec.md', text))).toEqual([fault]));

  test('the words of another language come from the config', async () => {
    const text = ['### Requirement: Zahlen', '#### Scenario: Karte', '- **WENN** sie gilt', '- **DANN** zahlt sie'];
    expect(faults(await read('spec.md', text))).toEqual(['warning missing-clause 2']);
    const spec = await read('spec.md', text, { [CONFIG]: '{"specs": {"when": ["Wenn"], "then": ["Dann"]}}' });
    expect([clauses(spec), spec.problems]).toEqual([[['Zahlen / Karte', 2, null, 'sie gilt', 'zahlt sie']], []]);
  });

  test('a numbered list in one chapter of a free text is no list of criteria', async () => {
    const text = ['### 1. Filters', 'By day.', '### 2. Table', '**Columns:**', '1. Name', '2. Total'];
    expect(faults(await read('requirements.md', text))).toEqual(['error no-section 1']);
  });

  test('one criterion of our own makes the spec ours', async () => {
    const spec = await read(KIRO_FILE, KIRO.with(12, '1. AC-1: Given a, when b, then c'));
    expect([Object.keys(spec), ids(spec.criteria)]).toEqual([['path', 'criteria', 'problems'], ['AC-1']]);
  });
});

test('a missing test is a note until tests are required, and naming one keeps the approval', () => {
  const repo = Sandbox.repository({ [KIRO_FILE]: KIRO, [KIRO_TASKS]: '- [ ] 1. Sum', ...TEST });
  expect(repo.json(0, 'spec', 'check', KIRO_FILE).notes).toEqual([expect.stringContaining('3 criteria')]);
  expect(paths(repo.json(0, 'spec', 'approve', '.kiro'))).toEqual([KIRO_FILE]);
  repo.write({
    [KIRO_FILE]: LINKED,
    'junit.xml': '<testsuite><testcase name="sums"><failure/></testcase></testsuite>',
  });
  const [{ problems }] = repo.json(1, 'spec', 'check', KIRO_FILE, '--require-tests').specs;
  expect(codes(problems)).toEqual(['missing-test', 'missing-test']);
  expect(repo.json(1, 'spec', 'check', KIRO_FILE, '--junit', 'junit.xml').specs[0].criteria[0].outcome).toBe('failed');
  repo.ok('spec', 'status', '.kiro');
  expect(repo.write({ [KIRO_FILE]: KIRO.slice(0, 10) }).json(1, 'spec', 'status').specs[0].status).toBe('stale');
});

test("tasks are linked by each tool's own references", () => {
  const repo = Sandbox.repository({
    ...TEST,
    [KIRO_FILE]: LINKED,
    [KIRO_TASKS]: [
      ...['- [ ] 1. Sum 2.1 items', '  - [x] 1.1 Add', '    - _Requirements: 1.1,', '      2.1_'],
      ...['  - [ ] 1.2 Lock', '    - _Requirements: 1, 9.9_', '- [ ] 2. Round', '  - _Requirements: 1.2-2.1_'],
      ...['- [ ] 3. Check', '  - _Requirements: All of them_', '- [ ] 4. Prove', '  - **Validates: Requirements 1.2**'],
    ],
    'specs/1/spec.md': SPEC_KIT,
    'specs/1/tasks.md': ['- [ ] T001 Set up', '- [ ] T002 [P] [US1] Pay', '- [ ] T003 [US2] Refund, not `[US1]`'],
  });
  const { specs } = repo.json(0, 'spec', 'trace', '.');
  expect(specs.flatMap(({ criteria }) => criteria.map(({ id, tasks }) => `${id}: ${ids(tasks)}`))).toEqual([
    ...['1.1: 1.1,1.2', '1.2: 1.2,2,4', '2.1: 1.1,2'],
    ...['US1.1: T002', 'US1.2: T002', 'US2.1: T003'],
  ]);
  expect(specs[0].problems).toMatchObject([
    { code: 'unknown-criterion', message: expect.stringContaining(':5 cites 9.9') },
  ]);
  expect(repo.ok('spec', 'trace', 'specs').stdout).toMatch(/US2\.1 .* tasks: T003/);
});

test('a task cites a criterion of our own by its whole id', () => {
  const file = (...lines) => new Markdown('a.md', Buffer.from(lines.join('\n')));
  const spec = file('## Acceptance Criteria', '- AC-1: Given a, when b, then c', '- AC-1.1: Given a, when b, then c');
  const parsed = parseCriteria(spec, keywordsFor(v.parse(SpecsSchema, {})));
  expect(citationsIn(file('- [ ] 1. Sum (AC-1)', '  - and AC-7'), parsed)).toMatchObject([
    { cites: ['AC-1'], unknown: ['AC-7'] },
  ]);
});

test('a folder gives its specs without their companions, and a spec that lost its criteria still fails', () => {
  const companions = [
    ...[KIRO_TASKS, '.kiro/specs/cart/design.md', '.kiro/steering/tech.md', 'openspec/changes/a/proposal.md'],
    ...['specs/README.md', 'specs/1/plan.md', 'specs/1/checklists/requirements.md', 'plans/tasks.md'],
  ];
  const specs = {
    [KIRO_FILE]: KIRO,
    'openspec/changes/a/specs/pay/spec.md': OPENSPEC,
    'specs/1/ours.md': ['## Acceptance Criteria', '- AC-1: Given a, when b, then c'],
    'specs/1/spec.md': SPEC_KIT,
  };
  const repo = Sandbox.repository({ ...Object.fromEntries(companions.map((name) => [name, '- [ ] Do'])), ...specs });
  expect(paths(repo.json(0, 'spec', 'check', '.'))).toEqual(Object.keys(specs));
  expect(repo.json(2, 'spec', 'check', 'plans').error.message).toContain('plans/tasks.md');
  repo.json(1, 'spec', 'check', 'plans/tasks.md');
  repo.write({ [KIRO_FILE]: 'To come', 'openspec/changes/a/specs/pay/spec.md': 'To come', 'specs/2.md': 'To come' });
  const failing = repo
    .json(1, 'spec', 'check', '.')
    .specs.filter((spec) => codes(spec.problems).includes('no-section'));
  expect(failing).toHaveLength(3);
});

test('the audit takes no id, number of a list or test for a claim', () => {
  const repo = Sandbox.repository({
    [KIRO_FILE]: [...KIRO, '2. It SHALL wait 30 seconds. Test: test/new_wait.test.js'],
    'spec.md': SPEC_KIT,
    'request.txt': 'A cart',
  });
  const { markers } = repo.json(1, 'spec', 'audit', KIRO_FILE, '--intent', 'request.txt');
  expect(markers).toMatchObject([{ claim: '30 seconds', line: 14 }]);
  repo.ok('spec', 'audit', 'spec.md', '--intent', 'request.txt');
});

test.each([
  [KIRO_FILE, KIRO, ['1.1', '1.2', '2.1']],
  ['openspec/specs/pay/spec.md', OPENSPEC, ['Paying / Valid card']],
])("a workflow's review confirms the criteria of %s by their ids", (path, text, confirmations) => {
  const repo = project({}, { [path]: text });
  repo.ok('flow', 'start', 'pay', '--spec', path);
  const review = (some) => repo.write({ '.git/r.json': { verdict: 'VERIFIED', confirmations: some } });
  expect(review(confirmations.slice(1)).json(2, 'flow', 'review', '.git/r.json').error.message).toContain(
    confirmations[0],
  );
  expect(review(confirmations).json(0, 'flow', 'review', '.git/r.json').verdict).toBe('VERIFIED');
});

describe("a terminal's colour codes", () => {
  const coloured = (lines) => lines.map((line) => line.replace(/^\S+/, '\x1b[1;32m$&\x1b[0m\x1b[K'));
  const read = (lines) => new Markdown(KIRO_FILE, Buffer.from(lines.join('\n')));

  test.each([
    [KIRO, ['1.1', '1.2', '2.1']],
    [['## Acceptance Criteria', '- AC-1: Given a, when b, then c', 'Test: test/a.test.js'], ['AC-1']],
  ])('change no criterion', (lines, expected) => {
    const parsed = (some) => parseCriteria(read(some), keywordsFor(v.parse(SpecsSchema, {})));
    expect(ids(parsed(coloured(lines)).criteria)).toEqual(expected);
    expect(parsed(coloured(lines))).toEqual(parsed(lines));
  });

  test('in a task get a warning that names them', () => {
    const { warnings } = parseTasks(read([...coloured(['- [ ] 1. Sum']), '- [ ] \x1b[1m2.\x1b[0m Ship']));
    expect(warnings.map(({ line, message }) => `${line}: ${message}`)).toEqual([
      "1: this is no task, since it has a terminal's colour codes. Take them out.",
      "2: this task may be misread, since it has a terminal's colour codes. Take them out.",
    ]);
  });
});
