import { isAbsolute } from 'node:path';
import { runGit } from './process.js';
import type { Repository } from './repository.js';

/** The usual names of the main branch, below `refs/`. */
export const TRUNKS = [
  'remotes/origin/HEAD',
  'remotes/origin/main',
  'remotes/origin/master',
  'heads/main',
  'heads/master',
];

/** Whether the main branch has a commit. The branch that is checked out does not count, so there may be none to ask. */
export async function isOnTrunk(repository: Repository, oid: string): Promise<boolean | undefined> {
  const backend = await repository.backend();
  const own = `refs/heads/${await backend.branch()}`;
  const trunks = await backend.refsAmong(TRUNKS.map((name) => `refs/${name}`).filter((ref) => ref !== own));
  for (const trunk of trunks) if (await repository.holds(trunk, oid)) return true;
  return trunks.length > 0 ? false : undefined;
}

export interface Ref {
  kind: 'tags' | 'heads' | 'remotes';
  /** As in `v1.0`, `main` or `origin/main`. */
  name: string;
  commit: string;
}

/** The tags and branches that lead to a commit. Only the git program lists them. */
export async function refsOf(repository: Repository): Promise<Ref[]> {
  const format = '--format=%(refname) %(symref) %(objecttype) %(objectname) %(*objecttype) %(*objectname)';
  const output = await runGit(repository.root, ['for-each-ref', format, 'refs/tags', 'refs/heads', 'refs/remotes']);
  const refs: Ref[] = [];
  for (const line of output.split('\n').filter(Boolean)) {
    const [full = '', alias, ownType, own, taggedType, tagged] = line.split(' ');
    const [, kind, ...names] = full.split('/');
    const type = taggedType || ownType;
    // Before 2.45, Git peels a tag of a tag only once.
    const commit = type === 'tag' ? await repository.resolve(full) : type === 'commit' && (tagged || own);
    if (commit && !alias) refs.push({ kind: kind as Ref['kind'], name: names.join('/'), commit });
  }
  return refs;
}

/** Their addresses, without a user's name and password. That of `origin` comes first. */
export async function remotesOf(repository: Repository): Promise<string[]> {
  const listed = await runGit(repository.root, ['config', '--get-regexp', '^remote\\..*\\.url$'], { accept: [1] });
  return [...listed.matchAll(/^remote\.(.*?)\.url (.*)$/gm)]
    .sort((a, b) => Number(b[1] === 'origin') - Number(a[1] === 'origin'))
    .map(([, , url = '']) => url.replace(/(?<=:\/\/)[^/]*@/, ''));
}

/** Whether a remote's address is more than a path on this machine. */
export const isHosted = (url: string) => !isAbsolute(url) && !/^(?:\.|file:)/.test(url);
