import { shellWord } from '../../../src/base/wording.js';
import { command } from '../../command.js';
import { root } from '../../options.js';
import { passed } from '../../render/terminal.js';

export const create = command({
  name: 'new',
  summary: 'Make a private key in your config folder',
  options: { name: { type: 'string', required: true, describe: 'What to call it' }, root },
  example: 'key new --name release',
  run: async (args) => (await import('../../../src/keys/key-commands.js')).newKey(args),
  text: (key) => [
    passed(`wrote the private key to ${key.path}`),
    `public key: ${key.publicKey}`,
    `To trust it here: witness key trust ${key.publicKey} --name ${shellWord(key.name)}`,
  ],
});
