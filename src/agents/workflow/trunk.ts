// What a merge, a pull or a rebase has brought in from the main branch. Any other branch may hold the workflow's own work.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { branchOf, commitsBetween, type HeadMove, headMovesSince } from '../../git/local-history.js';
import { TRUNKS } from '../../git/refs.js';
import { CommitTree } from '../../workspace/tree.js';
import type { Flow } from './flow.js';
import { ledgerPathOf } from './ledger-path.js';

const MAKES_COMMIT =
  /^(?:commit|cherry-pick|revert|am)\b|\((?:pick|reword|edit|squash|fixup|continue)\):|: Merge made by/;

/** The newest commit that HEAD shares with the main branch, unless that has the workflow in it. */
export async function forkPoint({ repository, id }: Flow): Promise<string | undefined> {
  const backend = await repository.backend();
  const tips = [await repository.head(), await repository.resolve('MERGE_HEAD')].flatMap((tip) => tip ?? []);
  const branch = branchOf(repository.location.gitDir);
  const refs = TRUNKS.map((name) => `refs/${name}`).filter((ref) => ref !== branch);
  let newest: string | undefined;
  for (const trunk of new Set(await Promise.all(refs.map((ref) => repository.resolve(ref))))) {
    for (const tip of tips) {
      const shared = trunk && (await backend.mergeBase(tip, trunk));
      if (!shared || (await new CommitTree(repository, shared).tracks(ledgerPathOf(id)))) continue;
      if (!newest || (await backend.mergeBase(newest, shared)) === newest) newest = shared;
    }
  }
  return newest;
}

/** The stretch of the main branch that has come in since the start, if none of it is the workflow's own. */
export async function broughtIn(flow: Flow): Promise<{ from: string; to: string } | undefined> {
  const { workspace, repository, state } = flow;
  const { gitDir } = repository.location;
  const moves = await headMovesSince(repository.location, state.startedAt);
  const moved = moves.some(({ commit }) => commit !== state.start.head) || existsSync(join(gitDir, 'MERGE_HEAD'));
  const start = moved && state.start.head && (await repository.resolve(state.start.head));
  const to = start && (await forkPoint(flow));
  if (!start || !to) return undefined;
  const from = await (await repository.backend()).mergeBase(start, to);
  if (!from || from === to) return undefined;
  const incoming = await commitsBetween(workspace.root, start, to);
  return ownCommits(moves, branchOf(gitDir)).some((commit) => incoming.has(commit)) ? undefined : { from, to };
}

/** All that were made in this worktree, but for those of a visit to the main branch. */
function ownCommits(moves: HeadMove[], branch: string): string[] {
  let visiting = false;
  return moves.flatMap(({ commit, action }) => {
    const [, from, to] = /^checkout: moving from (\S+) to (\S+)/.exec(action) ?? [];
    if (from !== to) visiting = `refs/heads/${from}` === branch && TRUNKS.includes(`heads/${to}`);
    return !visiting && MAKES_COMMIT.test(action) ? commit : [];
  });
}
