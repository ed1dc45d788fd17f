// The ticked boxes of the branch, against those of its base.
import { WitnessError } from '../../ledger/errors.js';
import { Markdown } from '../agents/specs/markdown.js';
import { hasUnreadTick, type Task } from '../agents/specs/task-list.js';
import { type Earning, type Earnings, earningsOf, listAt, sameAmong, tickedIn } from '../agents/tasks/audit.js';
import type { RunRecord } from '../agents/tasks/evidence.js';
import { Reverts } from '../agents/tasks/reverted.js';
import { sample, shellWord } from '../base/wording.js';
import { attempt } from '../workspace/committed.js';
import { type CommitTree, readIfReadable } from '../workspace/tree.js';
import type { Workspace } from '../workspace/workspace.js';
import { inCopyOf, ledgersIn } from './base-copy.js';
import type { GateContext } from './context.js';
import type { Remark } from './task-remark.js';

/** The share of a run's work from which it counts as reverted. */
const REVERTED = 0.5;

interface Tick {
  path: string;
  task: Task;
  /** The same box on the base, if it was ticked there. */
  was?: { path: string; task: Task };
  earning?: Earning;
  /** The base has evidence for it, and the branch adds none. */
  isSettled?: boolean;
}

const runOf = (earning: Earning | undefined) =>
  earning?.first && 'changes' in earning.first ? earning.first : undefined;

function remark({ path, task: { id, text, line } }: Tick, code: Remark['code'], what: string): Remark {
  return { id, code, file: path, line, message: `${path}: task ${id}, "${text}", ${what}` };
}

const remedyFor = ({ path, task }: Tick) =>
  `Untick it, or have a person run: witness task accept ${shellWord(path)} ${shellWord(task.id)} --reason "…"`;

export async function compareTicks(gate: GateContext, paths: string[]): Promise<Remark[]> {
  const { workspace, baseTree: base } = gate;
  const { ticks, remarks } = await readLists(gate, paths);
  const earnings = earningsOf(workspace);
  for (const problem of earnings.problems) workspace.note(`This evidence counts for nothing: ${problem}`);
  await giveEvidence(earnings, base, ticks);
  const robbed = await withLostEvidence(workspace, base, ticks);
  const runs = earnings.earning.flatMap((earning) => runOf(earning) ?? []);
  const reverts = new Reverts(workspace, base, runs);
  for (const tick of ticks) {
    const [value, run] = [tick.earning?.newest.value, runOf(tick.earning)];
    const undone = run && (await remarkOnWork(gate, reverts, tick, run));
    if (undone) remarks.push(undone);
    else if (robbed.has(tick)) remarks.push(remark(tick, 'no-evidence', `has lost its evidence. ${remedyFor(tick)}`));
    else if (!value && !tick.was)
      remarks.push(remark(tick, 'no-evidence', `is ticked without evidence. ${remedyFor(tick)}`));
    if (!value || tick.isSettled || undone?.code === 'reverted') continue;
    if ('reason' in value) remarks.push(remark(tick, 'accepted', `was accepted by hand: ${value.reason}`));
    else remarks.push(remark(tick, 'verified', 'is verified'));
  }
  return remarks;
}

/** The remarks are on new ticks that belong to no task. */
async function readLists({ workspace, baseTree: base, doubts }: GateContext, paths: string[]) {
  const [ticks, remarks]: [Tick[], Remark[]] = [[], []];
  for (const path of paths) {
    const markdown = await attempt(() => Markdown.read(workspace.fileAt(path)));
    if (markdown instanceof WitnessError) {
      // A pattern for a folder also takes its pictures.
      if (/\.(?:md|markdown)$/i.test(path) && (await differs(workspace, base, path))) doubts.push({ error: markdown });
      continue;
    }
    const earlier = base && (await listAt(workspace, base.commit, path));
    const ticked = tickedIn(markdown);
    const twins = sameAmong(ticked, tickedIn(earlier));
    for (const task of ticked) {
      const twin = twins.get(task);
      ticks.push({ path, task, was: twin && { path: earlier?.name ?? path, task: twin } });
    }
    const known = new Set(earlier?.colouredProse());
    for (const [index, line] of markdown.colouredProse().entries()) {
      if (known.has(line) || !hasUnreadTick(line)) continue;
      const message = `${path}:${index + 1}: a tick that cannot be read as a task. Write "- [x] " and a text, or put an example in backticks.`;
      remarks.push({ id: `L${index + 1}`, code: 'unread-tick', file: path, line: index + 1, message });
    }
  }
  return { ticks, remarks };
}

/** The base's boxes keep the base's evidence, then new boxes get theirs, and what is left may renew an old box's. */
async function giveEvidence({ take }: Earnings, base: CommitTree | undefined, ticks: Tick[]): Promise<void> {
  for (const tick of ticks) {
    tick.earning = tick.was && (await take(tick.was.path, tick.was.task, base));
    tick.isSettled = tick.earning !== undefined;
  }
  for (const tick of ticks.filter(({ was }) => !was)) tick.earning = await take(tick.path, tick.task);
  for (const tick of ticks.filter(({ was }) => was)) {
    const earning = await take(tick.path, tick.task);
    if (earning && earning.newest.value.at > (tick.earning?.newest.value.at ?? ''))
      Object.assign(tick, { earning, isSettled: false });
  }
}

/** To delete evidence would hide a revert. */
async function withLostEvidence(workspace: Workspace, base: CommitTree | undefined, ticks: Tick[]): Promise<Set<Tick>> {
  const bare = ticks.filter(({ was, earning }) => was && !earning);
  const lost = new Set<Tick>();
  if (bare.length === 0) return lost;
  return inCopyOf(workspace, base, async (copy, bring) => {
    for (const path of await ledgersIn(base, '.witness/runs'))
      if (await differs(workspace, base, path)) await bring([path]);
    const { take } = earningsOf(copy);
    for (const tick of bare) if (tick.was && (await take(tick.was.path, tick.was.task))) lost.add(tick);
    return lost;
  });
}

async function remarkOnWork(gate: GateContext, reverts: Reverts, tick: Tick, run: RunRecord) {
  const { workspace, baseTree: base, doubts } = gate;
  const earlier = tick.isSettled ? base : undefined;
  const changed = await Promise.all(reverts.workOf(run).map(({ path }) => differs(workspace, earlier, path)));
  if (earlier && !changed.includes(true)) return undefined;
  const { share, paths, isCutOff } = await reverts.undone(run, workspace.tree);
  if (isCutOff && share < REVERTED) {
    const why = `this shallow clone cannot tell whether the work on task ${tick.task.id} of ${tick.path} is reverted. Run: git fetch --unshallow`;
    doubts.push({ error: new WitnessError('no-base', why) });
  }
  const before = share > 0 && earlier ? (await reverts.undone(run, earlier)).share : 0;
  if (share <= before || before >= REVERTED) return undefined;
  return share >= REVERTED
    ? remark(tick, 'reverted', `is ticked, and its work in ${sample(paths)} is reverted. ${remedyFor(tick)}`)
    : remark(tick, 'partly-reverted', `has lost some of its work, in ${sample(paths)}`);
}

async function differs(workspace: Workspace, base: CommitTree | undefined, path: string): Promise<boolean> {
  const [then, now] = [base && (await readIfReadable(base, path)), await readIfReadable(workspace.tree, path)];
  return then && now ? !then.equals(now) : then !== now;
}
