import { command } from '../../command.js';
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
    return supervised((supervision) => submitVerdict({ ...args, ...source, ...supervision }));
  },
  text({ ok, claimed, status, why, next }) {
    const verdict = ok ? `recorded ${status}` : `the ${claimed} does not hold`;
    return paragraphs([(ok ? passed : failed)(why === null ? verdict : `${verdict}: ${why}`)], directiveLines(next));
  },
});
