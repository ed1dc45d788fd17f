import type { ListedKey } from '../../../src/keys/key-commands.js';
import { command } from '../../command.js';
import { root } from '../../options.js';
import { type Line, orElse } from '../../render/terminal.js';

export const list = command({
  name: 'list',
  summary: "Show the config's keys and your own",
  options: { root },
  example: 'key list',
  run: async (args) => (await import('../../../src/keys/key-commands.js')).listKeys(args),
  text: (keys) => orElse(keys.map(keyLine), 'No key is trusted, so records are self-attested.'),
});

function keyLine({ publicKey, name, status, reason, path }: ListedKey): Line {
  return `${publicKey}  ${name}  ${status}${reason === null ? '' : `: ${reason}`}${path === null ? '' : '  (yours)'}`;
}
