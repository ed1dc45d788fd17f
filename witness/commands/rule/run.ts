import { counted } from '../../../src/base/wording.js';
import { command, exitOf } from '../../command.js';
import { RULE_RUN } from '../../options.js';
import { conditionLines, ruleFindingLine } from '../../render/evidence.js';
import { paragraphs } from '../../render/terminal.js';

export const run = command({
  name: 'run',
  summary: 'Run the blessed rules on the repository',
  options: RULE_RUN,
  example: 'rule run',
  supervised: true,
  run: async (args) => (await import('../../../src/checks/rules/run.js')).runRules(args),
  text({ rules, findings }) {
    const idle = rules.filter(({ outcome }) => outcome === 'not-run').length;
    return paragraphs(
      findings.map(ruleFindingLine),
      conditionLines(rules.map(({ id, ...outcome }) => ({ name: id, ...outcome }))),
      [`${counted(findings.length, 'finding')} · ${rules.length - idle} run · ${idle} not run`],
    );
  },
  output: ({ status }) => ({ exit: exitOf(status === 'incomplete' ? 'not-run' : status) }),
});
