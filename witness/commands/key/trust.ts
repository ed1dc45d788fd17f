import { command } from '../../command.js';
import { history, operand, root } from '../../options.js';
import { passed } from '../../render/terminal.js';

export const trust = command({
  name: 'trust',
  summary: 'Add a public key to the config',
  options: {
    publicKey: operand('64 hex digits'),
    name: { type: 'string', required: true, describe: 'Whose it is' },
    history,
    root,
  },
  example: 'key trust <public key> --name release',
  run: async (args) => (await import('../../../src/keys/key-commands.js')).trustKey(args),
  text: ({ name, selfAttestedUpTo }) => [
    passed(`trusted ${name}`),
    selfAttestedUpTo !== undefined &&
      'From now on the manifest must be signed with a trusted key: merge this change, then run `witness regen` with the key.',
  ],
});
