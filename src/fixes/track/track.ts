// Brings the tracked entries of the fix list up to HEAD. A person's entries stay as they are.
import { WitnessError } from '../../../ledger/errors.js';
import { byId } from '../../base/collections.js';
import { once } from '../../base/memo.js';
import type { ProgressOption } from '../../base/options.js';
import { short } from '../../base/wording.js';
import { suspectPaths } from '../../git/checkout.js';
import { CommitGraph } from '../../git/graph.js';
import { runGit } from '../../git/process.js';
import type { Located } from '../../match/decide.js';
import { lossesOf } from '../../match/trace/of-hunks.js';
import { fixCommits, readMessages } from '../../scan/fix-commits.js';
import { CommitTree } from '../../workspace/tree.js';
import type { Workspace } from '../../workspace/workspace.js';
import { entryOf, type Fix } from '../fix.js';
import type { Inspection } from '../inspection.js';
import type { ListEntry } from '../list.js';
import type { Records } from '../records.js';
import { newReason } from '../register.js';
import { Capture, type Captured } from '../whole/capture.js';
import { judgeWhole, type WholeFix } from '../whole/inspect.js';
import { newcomersAmong } from '../whole/newcomers.js';
import { refitted } from '../whole/refit.js';
import { titleOf } from '../whole/register.js';
import { type NewPatch, patchProblems, readPatch } from '../whole/store.js';
import { type Fate, fatesOf, untrackedSince } from './fates.js';
import { LANDED } from './states.js';

export interface TrackedChange {
  id: string;
  change: 'registered' | 'followed' | 'retired' | 'lost' | 'restored';
  commit: string;
  reason: string;
}

type Change = TrackedChange['change'];
type Head = Pick<Fix, 'id' | 'desc'> & { commit: string; lost?: boolean };
interface Open {
  fix: Head;
  located: Located[];
}

/** A stored hunk has its old strings sealed, so those are left out. */
const keyOf = ({ added, removed }: { added: string; removed: string }) =>
  `${added}\0${removed.replace(/['"`=:].*/g, '')}`;
const isIntact = (located: Located[]) => located.every(({ verdict }) => verdict === 'present');

/** `isSound` says that the last manifest may be relied on. */
export async function planTracking(
  workspace: Workspace,
  records: Records,
  { isSound, onProgress }: { isSound: boolean } & ProgressOption,
): Promise<Plan> {
  const repository = workspace.requireRepository('--track');
  const head = await repository.head();
  if (!head) throw new WitnessError('not-found', 'this repository has no commit yet, so there is nothing to track');
  if (repository.boundary().size > 0)
    throw new WitnessError(
      'no-base',
      '--track reads the history, which this shallow clone lacks. Run: git fetch --unshallow',
    );
  const graph = once(() => CommitGraph.of(repository, head));
  const [since, touched] = await Promise.all([baseOf(workspace, records, head), suspectPaths(workspace.root, head)]);
  const isClean = touched.every((path) => workspace.kindOf(path) === 'own');
  const tree = isClean ? workspace.tree : new CommitTree(repository, head);
  const plan = new Plan(new Capture(workspace, tree), records, head);

  const tracked = records.reconciled.fixes.filter((fix): fix is WholeFix & Head => fix.tracked === true);
  const persons = new Map(
    records.declared.fixes.flatMap(({ commit, id, patch, tracked }) => (patch && !tracked ? [[commit, id]] : [])),
  );
  const damaged = byId(await patchProblems(workspace, tracked));
  const readings = await readMessages(repository, head, since ? [since] : [], undefined);
  const landed = readings.size > 0 ? [...fixCommits(await graph(), readings)] : [];
  const open: Open[] = [];
  // After a squash or a rebase of the branch that has tracked, its fixes are there under other commits.
  const byHunk = async (fixes: typeof tracked) => {
    const found = new Map<string, Head>();
    for (const fix of fixes.filter(({ id }) => !damaged.has(id)))
      for (const hunk of await readPatch(workspace, fix.patch)) found.set(keyOf(hunk), fix);
    return found;
  };
  const reached = since === records.lastSigned?.trackedTo ? undefined : await graph();
  const orphans = await byHunk(tracked.filter(({ commit }) => reached && !reached.get(commit)));
  const awaited = await byHunk(tracked.filter(({ lost, commit }) => lost && (!reached || reached.get(commit))));
  for await (const { id, commit, located } of newcomersAmong(plan.capture, records, landed, { onProgress })) {
    // It only puts back a fix that has its own entry.
    if (located.every(({ hunk }) => awaited.has(keyOf(hunk)))) continue;
    const fix = { id, desc: titleOf(commit), commit: commit.oid };
    for (const twin of new Set(located.flatMap(({ hunk }) => orphans.get(keyOf(hunk)) ?? [])))
      plan.retire(twin, commit.oid, `it has landed as ${short(commit.oid)}`);
    // What was undone before the first run is for `scan` to tell.
    if (since && !isIntact(located)) open.push({ fix, located });
    else if (!located.some(({ verdict }) => verdict === 'absent')) await plan.register(fix, located);
  }

  for (const fix of tracked.filter(({ commit }) => persons.has(commit)))
    plan.retire(fix, head, `a person has registered it as ${persons.get(fix.commit)}`);
  const staying = tracked.filter(({ id }) => !plan.retired.has(id));
  const judged = staying.filter(({ id }) => !damaged.has(id));
  const inquiry = { workspace, tree, manifest: records.lastSigned, relyOnSigned: isSound };
  for (const inspection of await judgeWhole(inquiry, judged, plan.capture)) {
    const { verdict, located = [] } = inspection;
    const fix = inspection.fix as Head;
    if (verdict.state === 'unreadable') throw verdict.error;
    if (fix.lost && isIntact(located)) await plan.restore(fix, located);
    else if (!isIntact(located) || located.some(({ path, hunk }) => path !== hunk.file)) open.push({ fix, located });
    else if (isClean) plan.settled.push(inspection);
  }
  for (const fix of staying.filter(({ id }) => damaged.has(id)))
    open.push({ fix, located: await plan.locate(fix.commit) });

  const fates = await fatesOf(workspace, since ?? head, head, open);
  const gone = open.map(({ located }) => {
    const worst =
      located.find(({ verdict }) => verdict === 'absent') ?? located.find(({ verdict }) => verdict !== 'present');
    const moved = located.find(({ path, hunk }) => path !== hunk.file);
    return worst ?? (moved && { ...moved, path: moved.hunk.file });
  });
  const traced = gone.filter(
    (one, at): one is Located => one !== undefined && !fates[at]?.commit && fates[at]?.kind !== 'lost',
  );
  const losses = traced.length > 0 ? await lossesOf(repository, await graph(), traced) : [];
  for (const [at, one] of open.entries()) {
    const loss = losses[traced.indexOf(gone[at] as Located)];
    const fate = fates[at] as Fate;
    await plan.follow(one, fate, fate.commit ?? (loss?.kind === 'commit' ? loss.commit.oid : head));
  }
  return plan;
}

/** Empty where no commit up to `head` has changed any of the paths. */
async function lastToChange({ root }: Workspace, head: string, paths: Iterable<string>): Promise<string> {
  return (await runGit(root, ['--literal-pathspecs', 'rev-list', '-1', head, '--', ...paths])).trim();
}

/** A squash or a rebase may have taken away the commit that was tracked. The one that brought the manifest stands for it. */
async function baseOf(workspace: Workspace, { lastSigned }: Records, head: string): Promise<string | undefined> {
  if (!lastSigned?.trackedTo) return undefined;
  const since = await untrackedSince(workspace, lastSigned.trackedTo, head);
  if (since) return since;
  const bringer = await lastToChange(workspace, head, [workspace.files().manifest.path ?? '.']);
  return bringer ? ((await workspace.repository?.commit(bringer))?.parents[0] ?? bringer) : undefined;
}

export class Plan {
  readonly changes: TrackedChange[] = [];
  /** The entries that change, and their new patches. */
  readonly entries: ListEntry[] = [];
  readonly patches: NewPatch[] = [];
  /** The fixes that stay as they are, where the working tree is HEAD's and so need not be judged again. */
  readonly settled: Inspection[] = [];
  readonly retired = new Set<string>();
  readonly capture: Capture;
  readonly head: string;
  readonly #records: Records;
  /** By id. */
  readonly #listed: Map<string, ListEntry>;
  readonly #taken: Set<string | undefined>;

  constructor(capture: Capture, records: Records, head: string) {
    [this.capture, this.#records, this.head] = [capture, records, head];
    this.#listed = byId(records.list?.entries ?? []);
    this.#taken = new Set(records.list?.entries.map(({ patch }) => patch));
  }

  /** None where the clone lacks the commit. */
  async locate(oid: string): Promise<Located[]> {
    const repository = this.capture.workspace.requireRepository('--track');
    return (await repository.resolve(oid)) ? this.capture.inSource(await repository.commit(oid)) : [];
  }

  async register(fix: Head, located: Located[]): Promise<void> {
    const captured = await this.capture.firmly(located, fix.commit);
    // A fix that was picked onto a branch and merged back is two commits with one patch.
    if (captured && !this.#taken.has(captured.patch.digest)) this.#define(fix, captured, 'registered', fix.commit);
  }

  async restore(fix: Head, lost: Located[]): Promise<void> {
    const paths = new Set(lost.map(({ path }) => path));
    const commit = (await lastToChange(this.capture.workspace, this.head, paths)) || this.head;
    const captured =
      (await this.capture.firmly(await this.locate(fix.commit), fix.commit)) ??
      (await this.capture.of(lost, fix.commit, true));
    if (captured) this.#define(fix, captured, 'restored', commit, `restored in ${short(commit)}`);
  }

  /** `commit` is the one that has changed its code. */
  async follow({ fix, located }: Open, fate: Fate, commit: string): Promise<void> {
    const absent = located.filter(({ verdict }) => verdict === 'absent');
    const changed = located.filter(({ verdict }) => verdict !== 'present');
    const at = short(commit);
    if (fate.kind === 'announced')
      return this.retire(fix, commit, `its undo is announced in ${at}${fate.reason ? `: ${fate.reason}` : ''}`);
    if (fate.kind === 'lost') {
      if (fix.lost) return;
      const lost = (absent.length > 0 ? absent : changed).map((one) => ({ ...one, verdict: 'present' as const }));
      const captured = await this.capture.of(lost, fix.commit, true);
      if (captured) return this.#define(fix, captured, 'lost', commit, `lost in ${at}`);
    }
    const captured = await this.capture.firmly(await refitted(this.capture, located), fix.commit);
    const accepted = `undone in ${at}, which the gate lets through`;
    if (!captured) return this.retire(fix, commit, absent.length > 0 ? accepted : `its code is gone since ${at}`);
    const how = absent.length > 0 ? `partly ${accepted}` : `${changed.length > 0 ? 'rewritten' : 'moved'} in ${at}`;
    this.#define(fix, captured, 'followed', commit, how);
  }

  retire({ id, desc, commit: own }: Head, commit: string, reason: string): void {
    if (this.retired.has(id)) return;
    this.retired.add(id);
    this.#taken.delete(this.#listed.get(id)?.patch);
    const entry = entryOf({ id, desc, file: '', commit: own, tracked: true, changedIn: commit });
    this.entries.push({ ...entry, file: undefined, retired: reason });
    this.changes.push({ id, change: 'retired', commit, reason });
  }

  #define({ id, desc }: Head, { terms, patch }: Captured, change: Change, commit: string, reason?: string): void {
    const isKnown = this.#listed.has(id);
    const amended = reason && (isKnown ? newReason(this.#records, id, reason) : reason);
    this.entries.push(
      entryOf({ id, desc, ...terms, tracked: true, lost: change === 'lost', changedIn: reason && commit, amended }),
    );
    this.patches.push(patch);
    this.#taken.add(patch.digest);
    const shown = isKnown || change === 'lost' ? change : 'registered';
    this.changes.push({ id, change: shown, commit, reason: reason ?? LANDED });
  }
}
