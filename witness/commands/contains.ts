import { command, exitOf } from '../command.js';
import { fixes, root } from '../options.js';

export const contains = command({
  name: 'contains',
  summary: 'Say whether a fix is in a branch, release, archive or vendored copy',
  options: {
    fix: {
      type: 'string',
      positional: true,
      describe: 'A revision, range, registered id or patch file (default: all registered)',
    },
    more: { type: 'list', positional: true, describe: 'Further targets, as a shell makes of --in *.tgz' },
    in: {
      type: 'list',
      required: true,
      describe: "A revision, a glob such as 'v*', a folder, or a .tgz or .zip; may be repeated",
    },
    fixes,
    root,
  },
  example: "contains 4f2a91c --in 'v*' --in vendor",
  progress: 'Looking',
  async run({ fix: first, more = [], ...args }) {
    const { contains } = await import('../../src/releases/contains.js');
    const { isArchive } = await import('../../src/workspace/archive.js');
    // A shell makes words of --in *.tgz, and the fix may stand before them, after them, or nowhere.
    const words = first === undefined ? more : [first, ...more];
    const at = words.findIndex((word) => !isArchive(word));
    const targets = [...args.in, ...words.filter((_, index) => index !== at)];
    return contains({ ...args, fix: words[at], in: targets });
  },
  text: async (result) => (await import('../render/releases.js')).tableOf(result),
  output: ({ outcome }) => ({ exit: exitOf(outcome) }),
});
