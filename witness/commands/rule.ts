import { counted } from '../../src/base/wording.js';
import { command, exitOf } from '../command.js';
import { key, operand, root } from '../options.js';
import { conditionLines, ruleFindingLine } from '../render/evidence.js';
import { paragraphs, passed } from '../render/terminal.js';

const ruleId = operand("The rule's id");
const RULE_RUN = {
  ids: { type: 'list', positional: true, describe: 'The rules (default: all)' },
  dangerouslyRunScripts: { type: 'boolean', describe: 'Run rules that are not blessed; they can do whatever you can' },
  publicKey: { type: 'string', describe: 'Also run the rules that this key has blessed (default: WITNESS_PUBLIC_KEY)' },
  key,
  root,
} as const;

export const rule = {
  name: 'rule',
  summary: "Write, test, bless and run the project's own checks",
  commands: [
    command({
      name: 'run',
      summary: 'Run the blessed rules on the repository',
      options: RULE_RUN,
      example: 'rule run',
      supervised: true,
      run: async (args) => (await import('../../src/checks/rules/run.js')).runRules(args),
      text({ rules, findings }) {
        const idle = rules.filter(({ outcome }) => outcome === 'not-run').length;
        return paragraphs(
          findings.map(ruleFindingLine),
          conditionLines(rules.map(({ id, ...outcome }) => ({ name: id, ...outcome }))),
          [`${counted(findings.length, 'finding')} · ${rules.length - idle} run · ${idle} not run`],
        );
      },
      output: ({ status }) => ({ exit: exitOf(status === 'incomplete' ? 'not-run' : status) }),
    }),
    command({
      name: 'test',
      summary: 'Run the blessed rules on their fixtures',
      options: { ...RULE_RUN, strict: { type: 'boolean', describe: 'Fail on a rule that did not run, too' } },
      example: 'rule test no-debugger --dangerously-run-scripts',
      supervised: true,
      run: async (args) => (await import('../../src/checks/rules/fixtures.js')).testRules(args),
      text(result) {
        const count = (wanted: string) => result.rules.filter(({ outcome }) => outcome === wanted).length;
        return paragraphs(conditionLines(result.rules.map(({ id, outcome, why }) => ({ name: id, outcome, why }))), [
          `${result.tested} tested · ${count('passed')} passed · ${count('failed')} failed · ${count('not-run')} not run`,
        ]);
      },
    }),
    command({
      name: 'new',
      summary: 'Write a working rule with both kinds of fixture',
      options: { id: ruleId, root },
      example: 'rule new no-debugger',
      run: async (args) => (await import('../../src/checks/rules/author.js')).newRule(args),
      text: (result) => [
        ...result.created.map((path) => passed(`wrote ${path}`)),
        `Make it yours, then run: witness rule test ${result.id} --dangerously-run-scripts`,
      ],
    }),
    command({
      name: 'bless',
      summary: "Run a rule's fixtures and, if they pass, sign that it may run; read it first",
      options: { id: ruleId, key, root },
      example: 'rule bless no-debugger',
      supervised: true,
      run: async (args) => (await import('../../src/checks/rules/author.js')).blessRule(args),
      text: ({ id, publicKey }) => [
        passed(`blessed ${id} with the key ${publicKey.slice(0, 16)}. Any edit voids that.`),
      ],
    }),
  ],
};
