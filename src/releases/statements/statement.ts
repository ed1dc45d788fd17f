// What `contains` has found, as a document to hand on.
import { basename } from 'node:path';
import { WitnessError } from '../../../ledger/errors.js';
import { actorOf } from '../../evidence/actor.js';
import { isHosted, remotesOf } from '../../git/refs.js';
import { type Envelope, envelopeOf } from '../../signing/envelope.js';
import { type KeyOption, signerFor } from '../../signing/private-keys.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { Containment } from '../answer.js';
import type { Question } from '../questions.js';
import type { Target } from '../targets.js';
import { OPENVEX, openVexOf } from './openvex.js';
import { OSV, osvOf } from './osv.js';
import { type Product, productOf } from './products.js';

export interface StatementOptions extends KeyOption {
  format?: 'openvex' | 'osv';
  /** Put the document in a signed envelope. `key` does that too. */
  sign?: boolean;
}

export interface Statement {
  /** An OpenVEX document, an OSV record or, for several fixes, a list of records. */
  document: unknown;
  envelope?: Envelope;
}

/** What is wrong with the options shows before the work is done. */
export function writerFor(workspace: Workspace, options: StatementOptions) {
  const { format, sign = options.key !== undefined } = options;
  if (format !== 'openvex' && format !== 'osv')
    throw new WitnessError('usage', 'only a statement is signed or written. Pass --format openvex, or --format osv.');
  const key = sign ? signerFor(workspace, options) : undefined;
  if (sign && !key)
    throw new WitnessError(
      'key',
      'there is no key to sign with. Pass --key, set WITNESS_SIGNING_KEY, or run: witness key new --name NAME',
    );

  return async (found: { questions: Question[]; targets: Target[]; results: Containment[] }): Promise<Statement> => {
    const [{ questions, targets, results }, { repository }] = [found, workspace];
    const remotes = repository ? await remotesOf(repository) : [];
    // A path on this machine means nothing to a reader.
    const repo = remotes.find(isHosted) ?? basename(workspace.root);
    const products: Product[] = [];
    for (const target of key || format === 'openvex' ? targets : [])
      products.push(await productOf(target, basename(repo, '.git')));
    const records = () =>
      questions.map((one, at) => osvOf(one, results.slice(at * targets.length, (at + 1) * targets.length), repo));
    const document =
      format === 'openvex'
        ? openVexOf(questions, products, results, await actorOf(workspace))
        : questions.length > 1
          ? records()
          : records()[0];
    if (!key) return { document };
    const subject = products.map(({ purl, digest }) => ({ name: purl, digest }));
    const predicate = Array.isArray(document) ? { vulns: document } : document;
    const predicateType = format === 'osv' ? OSV : OPENVEX;
    return { document, envelope: envelopeOf({ subject, predicateType, predicate }, key) };
  };
}
