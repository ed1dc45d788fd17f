import { command } from '../../command.js';
import { RULE_RUN } from '../../options.js';
import { conditionLines } from '../../render/evidence.js';
import { paragraphs } from '../../render/terminal.js';

export const test = command({
  name: 'test',
  summary: 'Run the blessed rules on their fixtures',
  options: { ...RULE_RUN, strict: { type: 'boolean', describe: 'Fail on a rule that did not run, too' } },
  example: 'rule test no-debugger --dangerously-run-scripts',
  supervised: true,
  run: async (args) => (await import('../../../src/checks/rules/fixtures.js')).testRules(args),
  text(result) {
    const count = (wanted: string) => result.rules.filter(({ outcome }) => outcome === wanted).length;
    return paragraphs(conditionLines(result.rules.map(({ id, outcome, why }) => ({ name: id, outcome, why }))), [
      `${result.tested} tested · ${count('passed')} passed · ${count('failed')} failed · ${count('not-run')} not run`,
    ]);
  },
});
