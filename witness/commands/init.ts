import { command } from '../command.js';
import { fixes, history, root } from '../options.js';
import { passed } from '../render/terminal.js';

export const init = command({
  name: 'init',
  summary: 'Create an empty fix list and history, and a config with your test command',
  options: {
    split: { type: 'boolean', describe: 'Keep each fix in a file of its own, as teams should' },
    fixes,
    history,
    root,
  },
  example: 'init',
  run: async (args) => (await import('../../src/fixes/init.js')).init(args),
  text: ({ created }) => [
    ...created.map((name) => passed(`wrote ${name}`)),
    created.length === 0 && 'Everything is there already.',
    'Register a fix with: witness add <id> --from <commit>',
  ],
});
