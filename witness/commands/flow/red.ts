import { command, exitFor, outputOf } from '../../command.js';
import { FLOW } from '../../options.js';
import { commandLines } from '../../render/evidence.js';
import { failed, paragraphs, passed } from '../../render/terminal.js';
import { supervised } from '../../supervision.js';

export const red = command({
  name: 'red',
  summary: 'Run the tests, and record which of them fail',
  options: FLOW,
  example: 'flow red',
  async run(args) {
    const { confirmRed } = await import('../../../src/agents/workflow/phases.js');
    const result = await supervised((supervision) => confirmRed({ ...args, ...supervision }));
    // Here a command is meant to fail, so its own line, which would have a cross, gives way to a heading.
    const [, ...output] = result.commands.flatMap(commandLines);
    const shown = output.length > 0 ? ["The end of the test command's output:", ...output] : [];
    const text = () => paragraphs(shown, [(result.ok ? passed : failed)(result.why)]);
    return outputOf(result, text, exitFor(result.ok));
  },
});
