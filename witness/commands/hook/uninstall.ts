import { command } from '../../command.js';
import { operand, root } from '../../options.js';
import { passed } from '../../render/terminal.js';

export const uninstall = command({
  name: 'uninstall',
  summary: 'Take the hook out, and leave the others',
  options: { target: operand('git or claude'), root },
  example: 'hook uninstall claude',
  run: async (args) => (await import('../../../src/hooks/install.js')).setHook(args),
  text: ({ files }) => files.map(({ path, changed }) => passed(`${changed ? 'taken out of' : 'not in'} ${path}`)),
});
