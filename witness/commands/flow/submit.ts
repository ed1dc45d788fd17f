import { command, exitFor, outputOf } from '../../command.js';
import { FLOW, operand } from '../../options.js';
import { directiveLines } from '../../render/flow.js';
import { failed, paragraphs, passed } from '../../render/terminal.js';
import { standardInput } from '../../standard-input.js';
import { supervised } from '../../supervision.js';

export const submit = command({
  name: 'submit',
  summary: "Hand in a role's verdict",
  options: {
    file: operand('The verdict as JSON, or - for standard input'),
    ...FLOW,
  },
  example: 'flow submit verdict.json',
  async run(args) {
    const { submitVerdict } = await import('../../../src/agents/workflow/supervisor.js');
    const source = args.file === '-' ? { file: undefined, verdict: await standardInput() } : {};
    const result = await supervised((supervision) => submitVerdict({ ...args, ...source, ...supervision }));
    const { ok, claimed, status, why, next } = result;
    const verdict = (ok ? passed : failed)(
      `${ok ? `recorded ${status}` : `the ${claimed} does not hold`}${why === null ? '' : `: ${why}`}`,
    );
    return outputOf(result, () => paragraphs([verdict], directiveLines(next)), exitFor(ok));
  },
});
