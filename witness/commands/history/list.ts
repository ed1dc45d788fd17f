import { short } from '../../../src/base/wording.js';
import type { HistoryEntry } from '../../../src/history/queries.js';
import { command } from '../../command.js';
import { history, root } from '../../options.js';
import { type Line, orElse } from '../../render/terminal.js';

export const list = command({
  name: 'list',
  summary: 'Show every snapshot',
  options: { history, root },
  example: 'history list',
  run: async (args) => (await import('../../../src/history/queries.js')).historyList(args),
  text: ({ entries }) => orElse(entries.map(entryLine), 'The history is empty.'),
  output: ({ entries }) => ({ json: entries }),
});

function entryLine({ issuedAt, commit, summary, entry }: HistoryEntry): Line {
  return `${issuedAt}  ${short(commit)}  ${summary.verified} of ${summary.totalFixes} present  entry ${entry.slice(0, 12)}`;
}
