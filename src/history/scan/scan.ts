import { WitnessError } from '../../../ledger/errors.js';
import { groupBy, mapPooled } from '../../collections.js';
import type { FixDefinition } from '../../fixes/fix.js';
import { saveEntries } from '../../fixes/list-edit.js';
import { definitionOf, witnessesOf } from '../../fixes/markers/from-commit.js';
import { readRecords } from '../../fixes/records.js';
import { isKnown } from '../../fixes/register.js';
import { CommitGraph } from '../../git/graph.js';
import type { Repository } from '../../git/repository.js';
import type { Noted, ProgressOption } from '../../options.js';
import { Workspace, type WorkspaceOptions } from '../../workspace/workspace.js';
import { Watch } from './candidates.js';
import { Confirmer, type Undoing } from './confirm.js';
import { announces, findFixCommits } from './fix-commits.js';
import { suspectMerges } from './merges.js';
import { conviction, sum } from './rank.js';

export interface ScanOptions extends WorkspaceOptions, ProgressOption {
  /** Look only at the commits after this revision. */
  since?: string;
  /** A regular expression for the messages of fix commits, in place of the usual words. */
  grep?: string;
  /** Also list announced and repaired losses, and those in generated and lock files. */
  all?: boolean;
  /** Register the fixes that are still intact. */
  add?: boolean;
}

export interface LostFix {
  fix: { commit: string; subject: string };
  undoneBy: { commit: string; subject: string };
  files: string[];
  /** The share of the fix's lines that was undone, from 0 to 1. */
  extent: number;
  stillLost: boolean;
  /** Whether the undoing commit says that it reverts. */
  announced: boolean;
}

export interface ScanResult extends Noted {
  /** False if a silent loss still holds at HEAD. */
  ok: boolean;
  commits: number;
  fixes: number;
  /** The most convincing first. */
  lost: LostFix[];
  added: FixDefinition[];
}

/** Finds fix commits whose change a later commit undid. It needs no set-up. */
export function scan(options: ScanOptions = {}): Promise<ScanResult> {
  return Workspace.use(options, async (workspace) => {
    const repository = workspace.requireRepository('scan');
    const head = await repository.head();
    if (!head) throw new WitnessError('not-found', 'this repository has no commit yet, so there is nothing to scan');
    const since = options.since === undefined ? undefined : await repository.requireCommit(options.since);
    const graph = await CommitGraph.of(repository, head);
    if (repository.boundary().size > 0) {
      if (graph.commits.length === 1)
        throw new WitnessError('no-base', 'this shallow clone has no history to scan. Run: git fetch --unshallow');
      workspace.note('This is a shallow clone, so older fixes were not looked at. Run: git fetch --unshallow');
    }

    const { range, fixes } = await findFixCommits(repository, graph, since, options.grep);
    const leftOut = options.all ? ['own'] : ['own', 'generated', 'lock'];
    const watch = new Watch(graph, fixes, (path) => !leftOut.includes(workspace.kindOf(path)));
    await watch.read(repository, range, options.onProgress);
    const suspicions = [...watch.suspicions, ...(await suspectMerges(repository, graph, range, watch))];
    const confirmer = new Confirmer(repository, graph);
    // File by file, so that the versions which several suspicions need are still at hand.
    const ordered = [...groupBy(suspicions, ({ change }) => change.file).values()].flat();
    const undoings = (await mapPooled(ordered, 8, (suspicion) => confirmer.confirm(suspicion))).flatMap(
      (undoing) => undoing ?? [],
    );

    const losses = await describeLosses(workspace, repository, graph, confirmer, undoings);
    const alarming = losses.filter(({ alarming }) => alarming);
    const lost = (options.all ? losses : alarming).map(({ loss }) => loss);
    const undone = new Set(losses.filter(({ loss }) => loss.stillLost).map(({ loss }) => loss.fix.commit));
    const added = options.add
      ? await registerIntact(
          workspace,
          repository,
          [...fixes].filter((oid) => !undone.has(oid)),
        )
      : [];
    return { ok: alarming.length === 0, commits: range.size, fixes: fixes.size, lost, added, notes: workspace.notes };
  });
}

async function describeLosses(
  workspace: Workspace,
  repository: Repository,
  graph: CommitGraph,
  confirmer: Confirmer,
  undoings: Undoing[],
) {
  const isLatest = (undoing: Undoing) =>
    !undoings.some(
      (other) =>
        other.change === undoing.change &&
        other.undoer.rank < undoing.undoer.rank &&
        other.edits.some((edit) => undoing.edits.includes(edit)),
    );
  const cases = groupBy(undoings, ({ change, undoer }) => `${change.fix.commit.oid} ${undoer.oid}`);

  const losses = await mapPooled([...cases.values()], 8, async (parts) => {
    const [{ change, undoer: undoerNode, parent }] = parts as [Undoing];
    const [fix, undoer] = await Promise.all([
      repository.commit(change.fix.commit.oid),
      repository.commit(undoerNode.oid),
    ]);
    const distinct = new Map(
      parts.flatMap(({ edits, path }) =>
        edits.map((edit) => [edit, { edit, path, kind: workspace.kindOf(path) }] as const),
      ),
    );
    const edits = [...distinct.values()];
    const extent = Math.max(
      0.01,
      Math.round((100 * sum(edits.map(({ edit }) => edit.piece.weight))) / change.fix.weight) / 100,
    );
    const standing: Undoing[] = [];
    for (const part of parts) if (isLatest(part) && (await confirmer.isStillUndone(part))) standing.push(part);
    const files = [...new Set(parts.map(({ path }) => path))].sort();
    const landing = graph.landingOf(undoerNode);
    const announced =
      announces(undoer, fix) ||
      (landing !== undoerNode && /\brevert/i.test((await repository.commit(landing.oid)).subject));
    const loss: LostFix = {
      fix: { commit: fix.oid, subject: fix.subject },
      undoneBy: { commit: undoer.oid, subject: undoer.subject },
      files,
      extent,
      stillLost: standing.length > 0,
      announced,
    };
    const otherFiles = (await repository.changedFiles(parent.oid, undoer.oid)).length - files.length;
    const landedTogether = landing !== undoerNode && graph.landingOf(change.fix.commit) === landing;
    const alarming = !announced && standing.some(({ path }) => !['generated', 'lock'].includes(workspace.kindOf(path)));
    return { loss, alarming, score: conviction({ fix, undoer, edits, extent, landedTogether, otherFiles }) };
  });
  return losses.sort((a, b) => Number(b.alarming) - Number(a.alarming) || b.score - a.score);
}

/** One entry for each fix commit that is not registered yet and can be proven in a source file. */
function registerIntact(workspace: Workspace, repository: Repository, commits: string[]): Promise<FixDefinition[]> {
  return workspace.locked(async () => {
    const records = await readRecords(workspace, { keys: workspace.config().keys }, 'write');
    const entries = records.list?.entries ?? [];
    const registered = (oid: string) => entries.some(({ commit }) => commit !== undefined && oid.startsWith(commit));
    const found = await mapPooled(
      commits.filter((oid) => !registered(oid)),
      8,
      async (oid) => {
        const commit = await repository.commit(oid);
        const [pattern] = (await witnessesOf(workspace, commit, 1, ['source'])).witnessed;
        return pattern ? definitionOf(commit, pattern) : [];
      },
    );
    const taken = new Set(entries.map(({ file, marker, absent }) => JSON.stringify([file, marker, absent])));
    const added = found.flat().filter(({ id, file, marker, absent }) => {
      const keys = [id, JSON.stringify([file, marker, absent])];
      const isNew = !isKnown(records, id) && !keys.some((key) => taken.has(key));
      for (const key of keys) taken.add(key);
      return isNew;
    });
    if (added.length > 0)
      await saveEntries(
        workspace,
        records.list,
        added.map((fix) => ({ ...fix })),
      );
    return added;
  });
}
