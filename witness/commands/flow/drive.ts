import { command, exitFor } from '../../command.js';
import { FLOW } from '../../options.js';
import { completionLines, directiveLines } from '../../render/flow.js';
import { notable, paragraphs, passed } from '../../render/terminal.js';
import { supervised } from '../../supervision.js';

export const drive = command({
  name: 'drive',
  summary: "Run each role's program in turn, until the end or a question",
  options: FLOW,
  example: 'flow drive',
  async run(args) {
    const { driveFlow } = await import('../../../src/agents/workflow/drive.js');
    const result = await supervised((supervision) => driveFlow({ ...args, ...supervision }));
    const { root, turns, completion, next } = result;
    const text = () =>
      paragraphs(
        turns.map(({ agent, phase, status }) =>
          (status === 'PASS' ? passed : notable)(`${phase}  ${agent}  ${status}`),
        ),
        [`In ${root}`],
        completion ? completionLines(completion) : directiveLines(next),
      );
    return { json: result, text, exit: exitFor(result.ok), notes: completion?.notes };
  },
});
