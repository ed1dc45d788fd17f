import { command } from '../../command.js';
import { root, ruleId } from '../../options.js';
import { passed } from '../../render/terminal.js';

export const create = command({
  name: 'new',
  summary: 'Write a working rule with both kinds of fixture',
  options: { id: ruleId, root },
  example: 'rule new no-debugger',
  run: async (args) => (await import('../../../src/checks/rules/author.js')).newRule(args),
  text: (result) => [
    ...result.created.map((path) => passed(`wrote ${path}`)),
    `Make it yours, then run: witness rule test ${result.id} --dangerously-run-scripts`,
  ],
});
