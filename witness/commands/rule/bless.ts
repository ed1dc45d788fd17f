import { command } from '../../command.js';
import { key, root, ruleId } from '../../options.js';
import { passed } from '../../render/terminal.js';

export const bless = command({
  name: 'bless',
  summary: "Run a rule's fixtures and, if they pass, sign that it may run; read it first",
  options: { id: ruleId, key, root },
  example: 'rule bless no-debugger',
  supervised: true,
  run: async (args) => (await import('../../../src/checks/rules/author.js')).blessRule(args),
  text: ({ id, publicKey }) => [passed(`blessed ${id} with the key ${publicKey.slice(0, 16)}. Any edit voids that.`)],
});
