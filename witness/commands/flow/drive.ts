import { command } from '../../command.js';
import { FLOW } from '../../options.js';
import { completionLines, directiveLines } from '../../render/flow.js';
import { notable, paragraphs, passed } from '../../render/terminal.js';

export const drive = command({
  name: 'drive',
  summary: "Run each role's program in turn, until the end or a question",
  options: FLOW,
  example: 'flow drive',
  supervised: true,
  run: async (args) => (await import('../../../src/agents/workflow/drive.js')).driveFlow(args),
  text: ({ root, turns, completion, next }) =>
    paragraphs(
      turns.map(({ agent, phase, status }) => (status === 'PASS' ? passed : notable)(`${phase}  ${agent}  ${status}`)),
      [`In ${root}`],
      completion ? completionLines(completion) : directiveLines(next),
    ),
  output: ({ completion }) => ({ notes: completion?.notes }),
});
