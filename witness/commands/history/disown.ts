import { command } from '../../command.js';
import { FILES, key, operand, reason } from '../../options.js';
import { passed } from '../../render/terminal.js';

export const disown = command({
  name: 'disown',
  summary: 'Take a bad or late line out of all results; it stays in the file',
  options: {
    entry: operand("A line number, or the start of an entry's id"),
    reason,
    key,
    ...FILES,
  },
  example: "history disown 12 --reason 'Signed after the key had leaked'",
  run: async (args) => (await import('../../../src/history/audit.js')).historyDisown(args),
  text: ({ disowned }) => disowned.map((id) => passed(`disowned ${id.slice(0, 12)}`)),
});
