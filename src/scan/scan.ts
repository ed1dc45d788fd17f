import { WitnessError } from '../../ledger/errors.js';
import type { Noted, ProgressOption } from '../base/options.js';
import type { FixDefinition } from '../fixes/fix.js';
import { CommitGraph } from '../git/graph.js';
import { TakeBack } from '../match/back/take-back.js';
import { baseOfCheckout } from '../workspace/checkout.js';
import { Workspace, type WorkspaceOptions } from '../workspace/workspace.js';
import { fixCommits, readMessages } from './fix-commits.js';
import { lossesIn } from './losses.js';
import type { LostFix } from './lost-fix.js';
import { registerIntact } from './register.js';
import { scanSince } from './since-base.js';

export type { LostFix };

export interface ScanOptions extends WorkspaceOptions, ProgressOption {
  /** Look only at the commits after this revision. */
  since?: string;
  /** A regular expression for the messages of fix commits, in place of the usual words. */
  grep?: string;
  /** Also list announced and repaired losses, replaced guards, and those in docs, generated and lock files. */
  all?: boolean;
  /** Register the fixes that are still intact. */
  add?: boolean;
  /** Ask only whether the commits since this base undo an earlier fix. */
  base?: string;
}

export interface ScanResult extends Noted {
  /** False if a silent loss still holds at HEAD. */
  ok: boolean;
  commits: number;
  fixes: number;
  /** The most convincing first. */
  lost: LostFix[];
  /** How many more undos were found, which only `all` lists. Left out if there are none. */
  hidden?: number;
  added: FixDefinition[];
}

/** Finds fix commits whose change a later commit undid. It needs no set-up. */
export function scan(options: ScanOptions = {}): Promise<ScanResult> {
  return Workspace.use(options, async (workspace) => {
    const repository = workspace.requireRepository('scan');
    const head = await repository.head();
    if (!head) throw new WitnessError('not-found', 'this repository has no commit yet, so there is nothing to scan');
    if (!(await repository.descend(head, [])).entry)
      throw new WitnessError('not-found', `HEAD has no folder ${workspace.root}, so there is nothing to scan`);
    if (options.base !== undefined) return scanOfBranch(workspace, head, options);
    const since = options.since === undefined ? [] : [await repository.requireCommit(options.since)];
    const [graph, range] = await Promise.all([
      CommitGraph.of(repository, head),
      readMessages(repository, head, since, options.grep),
    ]);
    if (repository.boundary().size > 0) {
      if (graph.commits.length === 1)
        throw new WitnessError('no-base', 'this shallow clone has no history to scan. Run: git fetch --unshallow');
      workspace.note('This is a shallow clone, so older fixes were not looked at. Run: git fetch --unshallow');
    }

    const fixes = fixCommits(graph, range);
    const all = options.all === true;
    const kindOf = (path: string) => workspace.kindOf(path);
    const inRange = graph.commits.filter(({ oid }) => range.has(oid)).reverse();
    const history = { repository, graph, kindOf, takeBack: new TakeBack(repository, kindOf, all) };
    const losses = await lossesIn(history, fixes.size === 0 ? [] : inRange, fixes, options.onProgress);

    const undone = new Set(losses.flatMap(({ loss }) => (loss.stillLost && !loss.rewritten ? loss.fix.commit : [])));
    const intact = [...fixes].filter((oid) => !undone.has(oid));
    const lost = losses.filter(({ standing }) => all || standing !== 'hidden').map(({ loss }) => loss);
    return {
      ok: !losses.some(({ standing }) => standing === 'alarming'),
      commits: range.size,
      fixes: fixes.size,
      lost,
      ...(losses.length > lost.length && { hidden: losses.length - lost.length }),
      added: options.add ? await registerIntact(workspace, repository, intact, options.onProgress) : [],
      notes: workspace.notes,
    };
  });
}

async function scanOfBranch(workspace: Workspace, head: string, options: ScanOptions): Promise<ScanResult> {
  const clash = (['since', 'add'] as const).find((key) => options[key]);
  if (clash) throw new WitnessError('usage', `--base judges one change, and does not go with --${clash}`);
  const base = await baseOfCheckout(workspace, options.base);
  const { doubt, ...found } = await scanSince(workspace, base?.commit ?? head, head, options.grep, options.onProgress);
  const ok = found.lost.every(({ announced }) => announced);
  if (doubt && ok) throw doubt;
  if (doubt) workspace.note(doubt.message);
  if (found.commits === 0)
    workspace.note(
      `HEAD is part of ${base?.ref}, so there was no commit to judge. Changes that are not committed are not scanned.`,
    );
  return { ok, ...found, added: [], notes: workspace.notes };
}
