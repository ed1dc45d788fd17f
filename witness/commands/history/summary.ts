import { counted } from '../../../src/base/wording.js';
import { command, EXIT } from '../../command.js';
import { history, root } from '../../options.js';
import { failed } from '../../render/terminal.js';

export const summary = command({
  name: 'summary',
  summary: 'Show what the newest snapshot changed',
  options: { history, root },
  example: 'history summary',
  run: async (args) => (await import('../../../src/history/queries.js')).historySummary(args),
  text(result) {
    const row = (name: string, ids: string[]) => `${name}: ${ids.join(', ') || 'none'}`;
    const regressed = row('newly regressed', result.newlyRegressed);
    return [
      counted(result.entries, 'snapshot'),
      result.newlyRegressed.length === 0 ? regressed : failed(regressed),
      row('newly passing', result.newlyPassing),
      row('added', result.added),
      row('removed', result.removed),
    ];
  },
  output: ({ notes: _, ...json }) => ({ json, exit: json.newlyRegressed.length === 0 ? EXIT.holds : EXIT.fails }),
});
