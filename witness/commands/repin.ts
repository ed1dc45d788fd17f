import { counted } from '../../src/base/wording.js';
import { command } from '../command.js';
import { dryRun, FILES } from '../options.js';
import { passed } from '../render/terminal.js';

export const repin = command({
  name: 'repin',
  summary: 'Make fixes follow their moved or rewritten code, as amendments',
  options: { ids: { type: 'list', positional: true, describe: 'The fixes (default: all)' }, dryRun, ...FILES },
  example: 'repin',
  run: async (args) => (await import('../../src/fixes/repin.js')).repin(args),
  text: (result, args) => [
    ...result.moved.map(({ id, from, to }) => passed(`${id}  ${from} → ${to}`)),
    ...result.rewritten.map(({ id }) => passed(`${id}  follows its new code`)),
    `${counted(result.moved.length, 'fix has', 'fixes have')} moved${result.rewritten.length > 0 ? `, and ${counted(result.rewritten.length, 'has', 'have')} been rewritten` : ''}.${args.dryRun ? ' Dry run: nothing was written.' : ''}`,
  ],
});
