import { command } from '../../command.js';
import { history, operand, reason, root } from '../../options.js';
import { passed } from '../../render/terminal.js';

export const revoke = command({
  name: 'revoke',
  summary: 'Stop trusting a key; what it has signed so far stays valid',
  options: {
    name: operand("The key's name"),
    reason,
    history,
    root,
  },
  example: "key revoke release --reason 'Rotated'",
  run: async (args) => (await import('../../../src/keys/key-commands.js')).revokeKey(args),
  text: ({ name }) => [passed(`revoked ${name}. What the history has of it now stays valid, and nothing else.`)],
});
