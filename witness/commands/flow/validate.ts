import { command } from '../../command.js';
import { operand, root } from '../../options.js';
import { conditionLines } from '../../render/evidence.js';

export const validate = command({
  name: 'validate',
  summary: 'Check an execution log, and that it says what its ledger does',
  options: {
    file: operand('The log'),
    keysOnly: { type: 'boolean', describe: 'Check only its keys and their form, as for a log without a ledger' },
    root,
  },
  example: 'flow validate .claude/workflows/_log/2026-03-04_cart-limits.yaml',
  run: async (args) => (await import('../../../src/agents/workflow/validate-log.js')).validateLog(args),
  text: ({ conditions }) => conditionLines(conditions),
});
