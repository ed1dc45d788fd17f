// The results as an OpenVEX document: https://github.com/openvex/spec/blob/main/OPENVEX-SPEC.md
import { sha256 } from '../../../ledger/canonical.js';
import type { Containment } from '../answer.js';
import type { Question } from '../questions.js';
import type { Product } from './products.js';

export const OPENVEX = 'https://openvex.dev/ns/v0.2.0';

function statusOf({ fix, verdict, affected, hunks }: Containment) {
  if (affected === null) return { status: 'under_investigation' };
  const files = [...new Set(hunks.flatMap((hunk) => (hunk.verdict === 'absent' ? hunk.file : [])))].join(', ');
  if (affected)
    return {
      status: 'affected',
      action_statement: `Update to a release that has the fix for ${fix}, or apply it${files && ` to ${files}`}.`,
    };
  return verdict === 'present'
    ? { status: 'fixed' }
    : { status: 'not_affected', justification: 'vulnerable_code_not_present' };
}

/** `results` has for each question in turn each product. */
export function openVexOf(questions: Question[], products: Product[], results: Containment[], author: string) {
  const all = results.map((result, at) => {
    const { purl, digest } = products[at % products.length] as Product;
    const aliases = [...new Set(questions[Math.floor(at / products.length)]?.advisory?.aliases)];
    return {
      vulnerability: {
        name: result.fix,
        description: result.subject || undefined,
        aliases: aliases.length > 0 ? aliases : undefined,
      },
      products: [
        { '@id': purl, identifiers: { purl }, hashes: digest.sha256 ? { 'sha-256': digest.sha256 } : undefined },
      ],
      ...statusOf(result),
      status_notes: result.why,
    };
  });
  // The schema allows no statement twice, and two paths may lead to one archive.
  const statements = [...new Set(all.map((one) => JSON.stringify(one)))];
  return {
    '@context': OPENVEX,
    '@id': `https://openvex.dev/docs/public/vex-${sha256(statements.join())}`,
    author,
    timestamp: new Date().toISOString(),
    version: 1,
    tooling: 'git-witness',
    statements: statements.map((one): unknown => JSON.parse(one)),
  };
}
