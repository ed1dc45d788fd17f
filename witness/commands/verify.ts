import { command } from '../command.js';
import { FORMAT, formatted, JUDGED } from '../formats/formatted.js';
import { FILES, publicKey } from '../options.js';

export const verify = command({
  name: 'verify',
  summary: 'Check the signature, and that every fix is still there',
  options: {
    strict: { type: 'boolean', describe: 'Fail on drift too' },
    sourceOnly: { type: 'boolean', describe: 'Leave out fixes in generated files' },
    at: { type: 'string', describe: "Check this revision's files, not the working tree's" },
    publicKey,
    ...FORMAT,
    ...FILES,
  },
  example: 'verify --source-only',
  run: (args) =>
    formatted({ name: 'witness verify', args }, async (withPasses) => {
      const result = await (await import('../../src/fixes/verify.js')).verify(args);
      const { judgementOf } = await import('../formats/verify-findings.js');
      return { result, judgement: judgementOf(result, { strict: args.strict === true, withPasses }) };
    }),
  ...JUDGED,
});
