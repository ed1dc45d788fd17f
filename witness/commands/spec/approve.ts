import { command } from '../../command.js';
import { key, root } from '../../options.js';
import { approvalLines } from './status.js';

export const approve = command({
  name: 'approve',
  summary: 'Sign that specs say what is wanted',
  options: {
    files: { type: 'list', positional: true, required: true, describe: 'Specs, or folders of them' },
    key,
    root,
  },
  example: 'spec approve specs/cart.md',
  run: async (args) => (await import('../../../src/agents/specs/approvals.js')).approveSpecs(args),
  text: approvalLines,
});
