import { command } from '../../command.js';
import { FILES, key, reason } from '../../options.js';
import { passed } from '../../render/terminal.js';

export const disown = command({
  name: 'disown',
  summary: 'Take a bad or late line out of all results; it stays in the file',
  options: {
    entry: {
      type: 'string',
      positional: true,
      required: true,
      describe: "A line number, or the start of an entry's id",
    },
    reason,
    key,
    ...FILES,
  },
  example: "history disown 12 --reason 'Signed after the key had leaked'",
  async run(args) {
    const result = await (await import('../../../src/history/audit.js')).historyDisown(args);
    return {
      json: result,
      text: () => result.disowned.map((id) => passed(`disowned ${id.slice(0, 12)}`)),
      notes: result.notes,
    };
  },
});
