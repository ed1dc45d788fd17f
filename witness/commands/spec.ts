import type { SpecStatusResult } from '../../src/agents/specs/approvals.js';
import type { CheckedSpec, SpecCheckResult, TracedCriterion } from '../../src/agents/specs/check.js';
import type { AuditedClaim } from '../../src/agents/specs/claims/candidates.js';
import type { SpecProblem } from '../../src/agents/specs/criteria/problem.js';
import type { RatifiedClaim } from '../../src/agents/specs/ratifications.js';
import { counted, shellWord } from '../../src/base/wording.js';
import { command, EXIT, type Output } from '../command.js';
import { key, operand, root } from '../options.js';
import { signedAs } from '../render/evidence.js';
import { detail, failed, type Line, MARKS, notable, notRun, paragraphs, passed } from '../render/terminal.js';

const SPECS = {
  files: { type: 'list', positional: true, required: true, describe: 'Specs, or folders of them' },
  base: { type: 'string', describe: 'Only warn of the specs that this revision has' },
  junit: { type: 'list', describe: 'A JUnit XML report, in which each criterion must have passed; may be repeated' },
  requireTests: { type: 'boolean', describe: 'Fail on a criterion that names no test in the tree' },
  root,
} as const;

const specFile = operand('The spec');

const UNAPPROVED = { stale: 'stale: edited since it was approved', missing: 'missing', 'not-approved': 'not approved' };

export const spec = {
  name: 'spec',
  summary: 'Approve, check and audit specs',
  commands: [
    command({
      name: 'check',
      summary: 'Check that specs have testable acceptance criteria',
      options: SPECS,
      example: 'spec check specs --base origin/main --junit junit.xml',
      run: async (args) => (await import('../../src/agents/specs/check.js')).checkSpecs(args),
      text: (result) => checkLines(result, []),
      output: checkOutput,
    }),
    command({
      name: 'trace',
      summary: 'Print which tests stand for each criterion',
      options: SPECS,
      example: 'spec trace specs/cart.md --junit junit.xml',
      run: async (args) => (await import('../../src/agents/specs/check.js')).traceSpecs(args),
      text: (result) => checkLines(result, paragraphs(...result.specs.map(traceTable))),
      output: (result) => checkOutput(result),
    }),
    command({
      name: 'audit',
      summary: 'List what a spec says that neither the request nor the codebase does',
      options: {
        spec: specFile,
        intent: { type: 'string', required: true, describe: 'The file that holds the request' },
        all: { type: 'boolean', describe: 'Also ask about file names, edge cases and compound requirements' },
        root,
      },
      example: 'spec audit specs/cart.md --intent request.txt',
      run: async (args) => (await import('../../src/agents/specs/audit.js')).auditSpec(args),
      text: ({ ok, path, markers, ratified }) =>
        paragraphs(
          markers.flatMap((found) => [failed(titleOf(path, found)), detail(found.question)]),
          ratified.flatMap((found) => ratifiedLines(path, found)),
          [
            ...(ok
              ? []
              : [`For a no, change the spec. For a yes, run \`witness spec ratify ${shellWord(path)} <id>\`.`]),
            (ok ? passed : failed)(`${counted(markers.length, 'marker')} open · ${ratified.length} ratified`),
          ],
        ),
    }),
    command({
      name: 'ratify',
      summary: 'Sign that something which the audit marks is wanted',
      options: {
        spec: specFile,
        marker: operand("The marker's id, or its claim"),
        key,
        root,
      },
      example: 'spec ratify specs/cart.md "30 seconds"',
      run: async (args) => (await import('../../src/agents/specs/ratifications.js')).ratifySpec(args),
      text: ({ path, ratified }) => ratified.flatMap((found) => ratifiedLines(path, found)),
    }),
    command({
      name: 'approve',
      summary: 'Sign that specs say what is wanted',
      options: {
        files: { type: 'list', positional: true, required: true, describe: 'Specs, or folders of them' },
        key,
        root,
      },
      example: 'spec approve specs/cart.md',
      run: async (args) => (await import('../../src/agents/specs/approvals.js')).approveSpecs(args),
      text: approvalLines,
    }),
    command({
      name: 'status',
      summary: 'Check that specs are still as they were approved',
      options: {
        files: { type: 'list', positional: true, describe: 'The specs (default: all that have an approval)' },
        root,
      },
      example: 'spec status',
      run: async (args) => (await import('../../src/agents/specs/approvals.js')).specStatus(args),
      text: approvalLines,
    }),
  ],
};

async function checkOutput({ ok, specs }: SpecCheckResult): Promise<Output> {
  const { hasFailed } = await import('../../src/agents/specs/check.js');
  return { exit: ok ? EXIT.holds : hasFailed(specs) ? EXIT.fails : EXIT.unchecked };
}

/** `table` stands above the problems. */
function checkLines({ ok, specs }: SpecCheckResult, table: Line[]): Line[] {
  const problems = specs.flatMap((spec) => spec.problems.map((problem) => problemLine(spec.path, problem)));
  return paragraphs(table, problems, tally(specs, ok));
}

function problemLine(path: string, { code, line, message, severity }: SpecProblem): Line {
  const text = `${path}:${line}  ${message}`;
  if (code === 'test-not-run' || code === 'unreadable') return notRun(text);
  return severity === 'error' ? failed(text) : notable(text);
}

/** The form and the tests have a line each, so that a tick for one is not read as a tick for the other. */
function tally(specs: CheckedSpec[], ok: boolean): Line[] {
  const criteria = specs.flatMap((spec) => spec.criteria);
  const problems = specs.flatMap((spec) => spec.problems).filter(({ code }) => !/^test-(?:failed|not-run)$/.test(code));
  const errors = problems.filter(({ severity }) => severity === 'error').length;
  const count = (outcome: string) => criteria.filter((criterion) => criterion.outcome === outcome).length;
  const form = [
    counted(specs.length, 'spec'),
    counted(criteria.length, 'criterion', 'criteria'),
    counted(errors, 'error'),
    counted(problems.length - errors, 'warning'),
  ].join(' · ');
  const tests = `${count('passed')} passed · ${count('failed')} failed · ${count('not-run')} not run`;
  const allPassed = criteria.length > 0 && count('passed') === criteria.length && ok;
  return [
    (errors > 0 ? failed : problems.length > 0 ? notable : passed)(`form: ${form}`),
    (count('failed') > 0 ? failed : allPassed ? passed : notRun)(`tests: ${tests}`),
  ];
}

function traceTable({ path, criteria }: CheckedSpec<TracedCriterion>): Line[] {
  const width = criteria.reduce((most, { id }) => Math.max(most, id.length), 0);
  const rows = criteria.flatMap(({ id, trace, tasks }) => {
    const cited = tasks ? `  tasks: ${tasks.map((task) => task.id).join(', ') || 'none'}` : '';
    const row = (state: string, test: string) => `${id.padEnd(width)}  ${state.padEnd(9)}  ${test}${cited}`;
    if (trace.length === 0) return [notRun(row('not run', '(no test)'))];
    return trace.map(({ test, files, outcome }) => {
      const others = files.filter((file) => !test.includes(file));
      const place = others.length > 0 ? `  in ${others.join(', ')}` : '';
      return MARKS[outcome](row(files.length > 0 ? outcome.replace('-', ' ') : 'not found', test + place));
    });
  });
  return [path, ...rows];
}

function titleOf(path: string, { id, type, line }: AuditedClaim): string {
  return `${id}  ${path}:${line}  ${type}`;
}

function ratifiedLines(path: string, found: RatifiedClaim): Line[] {
  const { claim, actor, at, authenticity } = found;
  const by = `ratified by ${actor} on ${at.slice(0, 10)}, ${signedAs(authenticity)}`;
  return [passed(titleOf(path, found)), detail(claim), detail(by)];
}

function approvalLines(result: SpecStatusResult): Line[] {
  return [
    ...result.specs.map(({ path, status, actor, at, authenticity }) =>
      status === 'approved'
        ? passed(`${path}  approved by ${actor} on ${at?.slice(0, 10)}, ${signedAs(authenticity)}`)
        : failed(`${path}  ${UNAPPROVED[status]}`),
    ),
    ...result.problems.map(failed),
  ];
}
