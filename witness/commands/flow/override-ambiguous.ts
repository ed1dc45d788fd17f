import { WitnessError } from '../../../ledger/errors.js';
import { command } from '../../command.js';
import { FLOW } from '../../options.js';
import { statusLines } from '../../render/flow.js';
import { standardError } from '../../render/terminal.js';

export const overrideAmbiguous = command({
  name: 'override-ambiguous',
  summary: 'Unlock an AMBIGUOUS review; a person confirms it at a terminal',
  options: { reason: { type: 'list', positional: true, required: true, describe: 'Why' }, ...FLOW },
  example: "flow override-ambiguous 'Checked on the device'",
  async run(args) {
    const { overrideAmbiguous } = await import('../../../src/agents/workflow/review.js');
    return overrideAmbiguous({ ...args, reason: args.reason.join(' '), confirm });
  },
  text: statusLines,
});

async function confirm(): Promise<boolean> {
  if (!process.stdin.isTTY || !standardError().isTTY) {
    throw new WitnessError(
      'refused',
      'only a person can override a review: at a terminal, or by sending their agent the prompt "override <reason>"',
    );
  }
  standardError().write('Override the AMBIGUOUS review, on the record? [y/N] ');
  const { createInterface } = await import('node:readline');
  const lines = createInterface({ input: process.stdin });
  const { value } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return /^y(?:es)?$/i.test(String(value).trim());
}
