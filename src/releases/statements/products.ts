// The targets, as others can tell them: by a package URL and a digest.
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { sha256 } from '../../../ledger/canonical.js';
import { entriesUnder } from '../../workspace/entries.js';
import type { Target } from '../targets.js';

export interface Product {
  purl: string;
  /** Its keys are those of in-toto's DigestSet. */
  digest: Record<string, string>;
}

async function hashOf(file: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(file), hash);
  return hash.digest('hex');
}

const encoded = (text: string) => encodeURIComponent(text.toWellFormed());

/** `project` is the name of the repository. */
export async function productOf({ name, commit, path = '', isFolder }: Target, project: string): Promise<Product> {
  if (commit)
    return { purl: `pkg:generic/${encoded(project)}@${encoded(name)}?commit=${commit}`, digest: { gitCommit: commit } };
  const purl = `pkg:generic/${encoded(basename(path))}`;
  if (!isFolder) {
    const hash = await hashOf(path);
    return { purl: `${purl}?checksum=sha256:${hash}`, digest: { sha256: hash } };
  }
  let listing = '';
  for (const entry of entriesUnder(path))
    if (entry.isFile) listing += `${await hashOf(join(path, entry.path))}  ${entry.path}\n`;
  return { purl: `${purl}?dirhash=${sha256(listing)}`, digest: { dirHash: sha256(listing) } };
}
