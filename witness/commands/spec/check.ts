import type { CheckedSpec, SpecCheckResult } from '../../../src/agents/specs/check.js';
import type { SpecProblem } from '../../../src/agents/specs/criteria/problem.js';
import { counted } from '../../../src/base/wording.js';
import { command, EXIT, type Output } from '../../command.js';
import { root } from '../../options.js';
import { failed, type Line, notable, notRun, paragraphs, passed } from '../../render/terminal.js';

export const SPECS = {
  files: { type: 'list', positional: true, required: true, describe: 'Specs, or folders of them' },
  base: { type: 'string', describe: 'Only warn of the specs that this revision has' },
  junit: { type: 'list', describe: 'A JUnit XML report, in which each criterion must have passed; may be repeated' },
  requireTests: { type: 'boolean', describe: 'Fail on a criterion that names no test in the tree' },
  root,
} as const;

export const check = command({
  name: 'check',
  summary: 'Check that specs have testable acceptance criteria',
  options: SPECS,
  example: 'spec check specs --base origin/main --junit junit.xml',
  run: async (args) => (await import('../../../src/agents/specs/check.js')).checkSpecs(args),
  text: (result) => checkLines(result, []),
  output: checkOutput,
});

export async function checkOutput({ ok, specs }: SpecCheckResult): Promise<Output> {
  const { hasFailed } = await import('../../../src/agents/specs/check.js');
  return { exit: ok ? EXIT.holds : hasFailed(specs) ? EXIT.fails : EXIT.unchecked };
}

/** `table` stands above the problems. */
export function checkLines({ ok, specs }: SpecCheckResult, table: Line[]): Line[] {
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
