import { WitnessError } from '../../ledger/errors.js';
import { command } from '../command.js';
import { history, key, manifest, publicKey, root } from '../options.js';
import { printRaw } from '../render/terminal.js';

export const exportCommand = command({
  name: 'export',
  summary: 'Print the manifest as a signed in-toto Statement, or the history as CSV',
  options: {
    format: { type: 'string', required: true, choices: ['in-toto', 'csv'], describe: 'What to print' },
    key,
    publicKey,
    manifest,
    history,
    root,
    json: { type: 'boolean', describe: 'Print the envelope and who signed it' },
  },
  example: 'export --format in-toto > witness.intoto.json',
  async run(args) {
    if (args.format === 'in-toto') return (await import('../../src/export/in-toto.js')).exportInToto(args);
    if (args.json)
      throw new WitnessError('usage', 'CSV is not JSON. Leave out --json, or run `witness history list --json`.');
    if (args.key !== undefined || args.publicKey !== undefined)
      throw new WitnessError(
        'usage',
        'CSV is neither signed nor verified, so it takes no key. `witness history audit` checks the history.',
      );
    return (await import('../../src/export/csv.js')).exportCsv({ ...args, write: printRows });
  },
  output(result) {
    if (!('envelope' in result)) return {};
    const signer =
      result.authenticity === 'self-attested'
        ? 'The envelope is self-attested: a checksum, which anyone can make.'
        : `The envelope is signed by ${result.publicKey}.`;
    return { raw: `${JSON.stringify(result.envelope)}\n`, notes: [signer, ...result.notes] };
  },
});

/** Waits for a slow reader, so that the rows do not pile up in memory. */
async function printRows(rows: string): Promise<void> {
  printRaw(process.stdout.isTTY ? rows.replaceAll('\r\n', '\n') : rows);
  if (process.stdout.writableNeedDrain) await new Promise((resolve) => process.stdout.write('', resolve));
}
