import { counted, sample } from '../../src/base/wording.js';
import { command } from '../command.js';
import { dryRun, FILES } from '../options.js';
import { notable, passed } from '../render/terminal.js';

export const upgrade = command({
  name: 'upgrade',
  summary: 'Guard the whole patch of each entry that has a commit',
  options: { dryRun, ...FILES },
  example: 'upgrade',
  run: async (args) => (await import('../../src/fixes/whole/upgrade.js')).upgrade(args),
  text: (result, args) => [
    ...result.upgraded.map(({ id, replaces }) =>
      passed(id + (replaces.length > 0 ? `  replaces ${sample(replaces)}` : '')),
    ),
    ...result.left.map(({ id, reason }) => notable(`${id}  keeps its marker: ${reason}`)),
    `${counted(result.upgraded.length, 'fix', 'fixes')} upgraded.${args.dryRun ? ' Dry run: nothing was written.' : ''}`,
  ],
});
