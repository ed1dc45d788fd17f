import { command } from '../command.js';
import { FORMAT, formatted, JUDGED } from '../formats/formatted.js';
import { FILES, GATE } from '../options.js';
import { supervisedIf } from '../supervision.js';

export const ci = command({
  name: 'ci',
  summary: 'Fail on regressions that are new against the base branch',
  options: {
    base: {
      type: 'string',
      describe: "The base (default: from the CI service, or origin's default branch)",
    },
    ...GATE,
    prove: { type: 'boolean', describe: 'Run the proving tests of each fix that the change may affect' },
    proveAll: { type: 'boolean', describe: 'As --prove, for every fix that has proving tests' },
    requireProof: { type: 'boolean', describe: "With --prove, fail unless the branch's own fix commits are proven" },
    ...FORMAT,
    format: { ...FORMAT.format, describe: 'What to print (default: text, or github on GitHub Actions)' },
    ...FILES,
  },
  example: 'ci --base origin/main',
  run: (args) =>
    formatted({ name: 'witness ci', args, onGitHub: process.env.GITHUB_ACTIONS === 'true' }, async () => {
      const { runGate } = await import('../../src/gate/gate.js');
      const prove = args.proveAll ? 'all' : args.prove;
      return supervisedIf(prove, (run) => runGate({ ...args, ...run, prove }));
    }),
  ...JUDGED,
});
