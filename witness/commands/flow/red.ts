import { command } from '../../command.js';
import { FLOW } from '../../options.js';
import { commandLines } from '../../render/evidence.js';
import { failed, paragraphs, passed } from '../../render/terminal.js';

export const red = command({
  name: 'red',
  summary: 'Run the tests, and record which of them fail',
  options: FLOW,
  example: 'flow red',
  supervised: true,
  run: async (args) => (await import('../../../src/agents/workflow/phases.js')).confirmRed(args),
  text(result) {
    // Here a command is meant to fail, so its own line, which would have a cross, gives way to a heading.
    const [, ...output] = result.commands.flatMap(commandLines);
    const shown = output.length > 0 ? ["The end of the test command's output:", ...output] : [];
    return paragraphs(shown, [(result.ok ? passed : failed)(result.why)]);
  },
});
