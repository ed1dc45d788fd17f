// Who brought a hunk's unfixed code back.
import { mapPooled } from '../../base/collections.js';
import type { CommitGraph } from '../../git/graph.js';
import type { Repository } from '../../git/repository.js';
import type { SourceText } from '../../source/text.js';
import { type Located, looksOf } from '../decide.js';
import { findIn } from '../judge.js';
import { CulpritSearch } from './culprit.js';
import type { Loss } from './loss.js';

const SEARCHES_AT_ONCE = 16;

/** How each of these hunks came to stand as it does. */
export async function lossesOf(repository: Repository, graph: CommitGraph, located: Located[]): Promise<Loss[]> {
  const paths = located.map(({ path }) => path);
  const search = new CulpritSearch(repository, graph, paths);
  try {
    return await mapPooled(located, SEARCHES_AT_ONCE, (one) => lossOf(repository, search, one));
  } finally {
    await search.close();
  }
}

/**
 * Mostly the commit that took the fixed code away put the old code back too. Where it only rewrote it, or the old code
 * stands in a file that never had the fix, the culprit is the commit that brought the old code.
 */
async function lossOf(repository: Repository, search: CulpritSearch, { hunk, path, verdict }: Located): Promise<Loss> {
  const looksIn = async (text: SourceText | undefined) => looksOf(await findIn(hunk, text));
  const taken = await search.find(async (text) => (await looksIn(text)) === 'present', path);
  if (verdict !== 'absent' || (taken.kind !== 'commit' && taken.kind !== 'never')) return taken;
  if (taken.kind === 'commit') {
    const blob = await repository.blobAt(taken.commit.oid, taken.path);
    if (blob && (await looksIn(await search.textOf(blob, taken.path))) === 'absent') return taken;
  } else if (path === hunk.file) return taken;
  const brought = await search.find(async (text) => (await looksIn(text)) !== 'absent', path);
  return brought.kind === 'never' ? taken : brought;
}
