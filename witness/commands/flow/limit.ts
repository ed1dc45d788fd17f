import { command } from '../../command.js';
import { FLOW, reason } from '../../options.js';
import { statusLines } from '../../render/flow.js';

export const limit = command({
  name: 'limit',
  summary: "Raise this workflow's limits, on the record",
  options: {
    loc: { type: 'limit', describe: 'The new limit of lines' },
    files: { type: 'limit', describe: 'The new limit of files' },
    loops: { type: 'limit', describe: 'The new limit of fix loops' },
    reason,
    ...FLOW,
  },
  example: "flow limit --loc 400 --reason 'A table of constants'",
  run: async (args) => (await import('../../../src/agents/workflow/phases.js')).raiseLimits(args),
  text: statusLines,
});
