import { counted } from '../../src/base/wording.js';
import { command } from '../command.js';
import { fixes, root } from '../options.js';
import { passed } from '../render/terminal.js';

export const split = command({
  name: 'split',
  summary: 'Give each fix a file of its own, so that branches which add fixes do not conflict',
  options: { fixes, root },
  example: 'split',
  run: async (args) => (await import('../../src/fixes/split.js')).split(args),
  text({ moved, written }) {
    if (written.length === 0) return ['Each fix has its own file already.'];
    return [
      passed(`moved ${counted(moved.length, 'fix', 'fixes')} out of the list's file`),
      'Commit that file together with the folder beside it.',
    ];
  },
});
