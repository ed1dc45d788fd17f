import { sample } from '../../src/base/wording.js';
import { describeScope } from '../../src/changes/scope-line.js';
import { command } from '../command.js';
import { root, since } from '../options.js';
import { failed } from '../render/terminal.js';

export const scope = command({
  name: 'scope',
  summary: 'Measure a change in files and lines, against limits',
  options: {
    since,
    base: { type: 'string', describe: 'Measure against the merge base with this revision (default: HEAD)' },
    maxLoc: { type: 'limit', describe: 'The most lines (default: 250)' },
    maxFiles: { type: 'limit', describe: 'The most files (default: 5)' },
    exclude: { type: 'list', describe: 'A gitignore pattern to leave out; may be repeated' },
    root,
  },
  example: "scope --base origin/main --exclude '*.po'",
  run: async (args) => (await import('../../src/changes/scope.js')).scope(args),
  text: (result) => [
    describeScope(result),
    result.excluded.length > 0 && `Excluded: ${sample(result.excluded, 50)}`,
    !result.ok && failed(`over ${result.exceeded.join(' and ')}. Split the change.`),
  ],
});
