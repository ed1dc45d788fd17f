import { counted } from '../../src/base/wording.js';
import { command } from '../command.js';
import { root } from '../options.js';
import { passed } from '../render/terminal.js';

export const baseline = command({
  name: 'baseline',
  summary: 'Record the bytes of the working tree, to tell later what has changed',
  options: { name: { type: 'string', positional: true, describe: 'What to call it (default: default)' }, root },
  example: 'baseline before-agent',
  run: async (args) => (await import('../../src/changes/baseline.js')).baseline(args),
  text: ({ name, files, dirty }) => [
    passed(`baseline ${name}: ${counted(files, 'file')}, ${dirty.length} not committed`),
  ],
});
