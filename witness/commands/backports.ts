import { command, exitOf } from '../command.js';
import { grep, operand, root, sinceRevision } from '../options.js';

const render = () => import('../render/backports.js');

export const backports = command({
  name: 'backports',
  summary: 'List the fixes of one branch that release lines still lack',
  options: {
    from: operand('The branch on which fixes land'),
    to: {
      type: 'list',
      positional: true,
      required: true,
      describe: "The release lines, or a glob such as 'release/*'",
    },
    grep,
    since: sinceRevision,
    format: { type: 'string', choices: ['text', 'markdown'], describe: 'With markdown, a checklist for a release' },
    root,
  },
  example: 'backports main release/1.x release/2.x',
  progress: 'Judging',
  async run(args) {
    const { backports } = await import('../../src/releases/backports.js');
    // Each fix leaves whole files behind as garbage, and V8 would let the heap grow to four times what is in use.
    process.getBuiltinModule('node:v8').setFlagsFromString('--heap-growing-percent=50');
    return backports(args);
  },
  text: async (result) => (await render()).listOf(result),
  output: async (result, { format, from }) => ({
    exit: exitOf(result.outcome),
    raw: format === 'markdown' ? (await render()).checklistOf(result, from) : undefined,
  }),
});
