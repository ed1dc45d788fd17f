import { command } from '../../command.js';
import { key, operand, root } from '../../options.js';
import { ratifiedLines, specFile } from './audit.js';

export const ratify = command({
  name: 'ratify',
  summary: 'Sign that something which the audit marks is wanted',
  options: {
    spec: specFile,
    marker: operand("The marker's id, or its claim"),
    key,
    root,
  },
  example: 'spec ratify specs/cart.md "30 seconds"',
  run: async (args) => (await import('../../../src/agents/specs/ratifications.js')).ratifySpec(args),
  text: ({ path, ratified }) => ratified.flatMap((found) => ratifiedLines(path, found)),
});
