// The tag that a folder or an archive is a copy of. It gives the copy a place in the history.
import { createHash } from 'node:crypto';
import { memoized } from '../base/memo.js';
import { refsOf } from '../git/refs.js';
import type { Repository } from '../git/repository.js';
import { typeOf } from '../match/find/candidates.js';
import { ifValid } from '../workspace/committed.js';
import type { FileSet } from '../workspace/file-set.js';

/** So many of its files are compared with each tag, and this share of them must be the tag's, byte for byte. */
const SAMPLE = 48;
const SAME = 0.8;

export interface Twin {
  commit: string;
  /** Whether the copy and the tag agree in a file, by its path in either. */
  agrees(path: string): Promise<boolean>;
}

/** `paths` are those of files in the repository that the copy may have, below some folder. */
export async function twinOf(repository: Repository, files: FileSet, paths: string[]): Promise<Twin | undefined> {
  const [all, types] = [[...(await files.list()).keys()], new Set(paths.map(typeOf))];
  const [prefix = /^[^/]+\//.exec(all[0] ?? '')?.[0] ?? ''] = paths.flatMap((path) =>
    all.flatMap((own) => (`/${own}`.endsWith(`/${path}`) ? own.slice(0, -path.length) : [])),
  );
  const own = all.filter((path) => path.startsWith(prefix) && types.has(typeOf(path)));
  const sample = own
    .filter((_, at) => at % Math.ceil(own.length / SAMPLE) === 0)
    .map((path) => path.slice(prefix.length));
  const tags = sample.length > 0 ? (await refsOf(repository)).filter(({ kind }) => kind === 'tags') : [];
  const blobOf = memoized(Infinity, async (path) => {
    const bytes = await ifValid(() => files.read(prefix + path));
    if (!bytes) return undefined;
    const hash = createHash(tags[0]?.commit.length === 64 ? 'sha256' : 'sha1');
    return hash.update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
  });
  const isSame = async (commit: string, path: string) =>
    (await blobOf(path)) === (await repository.blobAt(commit, path));
  let [best, fewest] = [[] as string[], Math.floor((1 - SAME) * sample.length)];
  for (const { commit } of tags) {
    let differing = 0;
    for (let at = 0; at < sample.length && differing <= fewest; at++)
      if (!(await isSame(commit, sample[at] as string))) differing++;
    if (differing <= fewest) [best, fewest] = [differing < fewest ? [commit] : [...best, commit], differing];
  }
  // Tags that the sample does not tell apart are told apart by all the files, and else it has no certain place.
  for (const path of best.length > 1 ? own : []) {
    const same: string[] = [];
    for (const commit of best) if (await isSame(commit, path.slice(prefix.length))) same.push(commit);
    if (same.length > 0) best = same;
  }
  const [commit, other] = new Set(best);
  if (!commit || other) return undefined;
  return { commit, agrees: (path) => isSame(commit, path.startsWith(prefix) ? path.slice(prefix.length) : path) };
}
