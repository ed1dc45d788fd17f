import { WitnessError } from '../../ledger/errors.js';
import { command, exitOf } from '../command.js';
import { fixes, key, root } from '../options.js';

const VALUED = /^--(?:introduced|format|key|fixes|root)$/;

export const contains = command({
  name: 'contains',
  summary: 'Say which branches, releases, archives or vendored copies have a fix, and which have the bug',
  options: {
    fix: {
      type: 'list',
      positional: true,
      describe: 'Revisions, ranges, A+B, registered ids, patch files, OSV records or folders (default: all registered)',
    },
    in: {
      type: 'list',
      required: true,
      describe: "A revision, a glob such as 'v*', a folder, or a .tgz or .zip; may be repeated",
    },
    introduced: { type: 'string', describe: 'The commit that brought the bug in (default: worked out)' },
    format: { type: 'string', choices: ['text', 'openvex', 'osv', 'sarif'], describe: 'What to print' },
    sign: { type: 'boolean', describe: 'Put an OpenVEX or OSV statement in a signed DSSE envelope' },
    key,
    fixes,
    root,
  },
  example: "contains 4f2a91c --in 'v*' --in vendor",
  progress: 'Looking',
  async run({ fix: words = [], format, typed = [], ...args }) {
    const { contains } = await import('../../src/releases/contains.js');
    const { isArchive } = await import('../../src/workspace/archive.js');
    if (format && format !== 'text' && typed.includes('--json'))
      throw new WitnessError('usage', `--format ${format} is JSON already. Leave out --json.`);
    // A shell makes words of --in *.tgz, and the fix may stand before them, after them, or nowhere.
    const ahead = typed.slice(
      0,
      typed.findIndex((word) => /^--in(?:=|$)/.test(word)),
    );
    const leading = ahead.filter((word, at) => words.includes(word) && !VALUED.test(ahead[at - 1] ?? '')).length;
    const first = words.findIndex((word) => !isArchive(word));
    const isFix = (word: string, at: number) =>
      !isArchive(word) && (at < leading || at === first || /\.(?:patch|diff|json|ya?ml)$/.test(word));
    const [fix, targets] = [words.filter(isFix), [...args.in, ...words.filter((word, at) => !isFix(word, at))]];
    return contains({
      ...args,
      fix,
      in: targets,
      format: format === 'openvex' || format === 'osv' ? format : undefined,
    });
  },
  text: async (result) => (await import('../render/releases.js')).tableOf(result),
  async output(result, { format, root }) {
    const { outcome, document, envelope } = result;
    const statement = document && `${envelope ? JSON.stringify(envelope) : JSON.stringify(document, null, 2)}\n`;
    const raw =
      format === 'sarif' ? await (await import('../formats/affected.js')).affectedAsSarif(result, { root }) : statement;
    return { exit: exitOf(outcome), raw: raw as string | undefined };
  },
});
