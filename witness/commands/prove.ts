import { command, EXIT } from '../command.js';
import { fixes, root } from '../options.js';
import { supervised } from '../supervision.js';

const EXITS = { proven: EXIT.holds, 'not-proven': EXIT.fails, 'no-test': EXIT.fails, inconclusive: EXIT.unchecked };

export const prove = command({
  name: 'prove',
  summary: "Run a change's tests without its fix and with it",
  options: {
    fix: {
      type: 'string',
      positional: true,
      describe: "A revision or registered id (default: the working tree's change)",
    },
    base: { type: 'string', describe: 'Take the whole branch since it left this one' },
    hunks: { type: 'boolean', describe: 'Also name the hunks of the fix that no test needs' },
    fixes,
    root,
  },
  example: 'prove HEAD --hunks',
  progress: 'Running tests',
  async run(args) {
    const { prove } = await import('../../src/proof/prove.js');
    // The runners' own output is mostly reports, and half of their failures are wanted.
    return supervised(({ signal }) => prove({ ...args, signal }));
  },
  text: async (result) => (await import('../render/proof.js')).proofLines(result),
  output: ({ verdict }) => ({ exit: EXITS[verdict] }),
});
