import { shellWord } from '../../src/base/wording.js';
import type { ListedKey } from '../../src/keys/key-commands.js';
import { command } from '../command.js';
import { history, operand, reason, root } from '../options.js';
import { type Line, orElse, passed } from '../render/terminal.js';

export const key = {
  name: 'key',
  summary: 'Make, trust and revoke signing keys',
  commands: [
    command({
      name: 'new',
      summary: 'Make a private key in your config folder',
      options: { name: { type: 'string', required: true, describe: 'What to call it' }, root },
      example: 'key new --name release',
      run: async (args) => (await import('../../src/keys/key-commands.js')).newKey(args),
      text: (key) => [
        passed(`wrote the private key to ${key.path}`),
        `public key: ${key.publicKey}`,
        `To trust it here: witness key trust ${key.publicKey} --name ${shellWord(key.name)}`,
      ],
    }),
    command({
      name: 'trust',
      summary: 'Add a public key to the config',
      options: {
        publicKey: operand('64 hex digits'),
        name: { type: 'string', required: true, describe: 'Whose it is' },
        history,
        root,
      },
      example: 'key trust <public key> --name release',
      run: async (args) => (await import('../../src/keys/key-commands.js')).trustKey(args),
      text: ({ name, selfAttestedUpTo }) => [
        passed(`trusted ${name}`),
        selfAttestedUpTo !== undefined &&
          'From now on the manifest must be signed with a trusted key: merge this change, then run `witness regen` with the key.',
      ],
    }),
    command({
      name: 'list',
      summary: "Show the config's keys and your own",
      options: { root },
      example: 'key list',
      run: async (args) => (await import('../../src/keys/key-commands.js')).listKeys(args),
      text: (keys) => orElse(keys.map(keyLine), 'No key is trusted, so records are self-attested.'),
    }),
    command({
      name: 'revoke',
      summary: 'Stop trusting a key; what it has signed so far stays valid',
      options: {
        name: operand("The key's name"),
        reason,
        history,
        root,
      },
      example: "key revoke release --reason 'Rotated'",
      run: async (args) => (await import('../../src/keys/key-commands.js')).revokeKey(args),
      text: ({ name }) => [passed(`revoked ${name}. What the history has of it now stays valid, and nothing else.`)],
    }),
  ],
};

function keyLine({ publicKey, name, status, reason, path }: ListedKey): Line {
  return `${publicKey}  ${name}  ${status}${reason === null ? '' : `: ${reason}`}${path === null ? '' : '  (yours)'}`;
}
