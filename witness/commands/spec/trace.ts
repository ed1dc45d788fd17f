import type { CheckedSpec, TracedCriterion } from '../../../src/agents/specs/check.js';
import { command } from '../../command.js';
import { type Line, MARKS, notRun, paragraphs } from '../../render/terminal.js';
import { checkLines, checkOutput, SPECS } from './check.js';

export const trace = command({
  name: 'trace',
  summary: 'Print which tests stand for each criterion',
  options: SPECS,
  example: 'spec trace specs/cart.md --junit junit.xml',
  run: async (args) => (await import('../../../src/agents/specs/check.js')).traceSpecs(args),
  text: (result) => checkLines(result, paragraphs(...result.specs.map(table))),
  output: (result) => checkOutput(result),
});

function table({ path, criteria }: CheckedSpec<TracedCriterion>): Line[] {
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
