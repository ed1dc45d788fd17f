import { command } from '../../command.js';
import { root, ruleId } from '../../options.js';
import { passed } from '../../render/terminal.js';

export const create = command({
  name: 'new',
  summary: 'Write a working rule with both kinds of fixture',
  options: { id: ruleId, root },
  example: 'rule new no-debugger',
  async run(args) {
    const result = await (await import('../../../src/checks/rules/author.js')).newRule(args);
    const text = () => [
      ...result.created.map((path) => passed(`wrote ${path}`)),
      `Make it yours, then run: witness rule test ${result.id} --dangerously-run-scripts`,
    ];
    return { json: result, text };
  },
});
