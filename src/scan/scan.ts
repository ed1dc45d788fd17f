import { WitnessError } from '../../ledger/errors.js';
import type { ProgressOption } from '../base/options.js';
import { baseOfCheckout } from '../workspace/checkout.js';
import type { Workspace, WorkspaceOptions } from '../workspace/workspace.js';
import { isSecurityFix } from './fix-commits.js';
import { type Followed, lossesIn } from './losses.js';
import { type LostFix, lostFixes } from './lost-fix.js';
import type { Mending } from './mend/mend.js';
import { nextCommit, scanPending } from './pending.js';
import type { Weighed } from './weigh.js';

export interface ScanOptions extends WorkspaceOptions, ProgressOption {
  /** Look only at the commits after this revision. */
  since?: string;
  /** A regular expression for the messages of fix commits, in place of the usual words. */
  grep?: string;
  /** Also list ordinary, announced and repaired undos, and those in generated and lock files. */
  all?: boolean;
  /** Fail on undos that look deliberate, too. */
  strict?: boolean;
  /** Register the fixes that are still intact. */
  add?: boolean;
  /** Ask only whether the commits since this base, and what is not committed yet, take back earlier work. */
  base?: string;
  /** Also make a patch that puts back what fails. */
  patch?: boolean;
}

export interface Scanned extends Partial<Mending> {
  /** False if what looks like an accident still holds at HEAD. */
  ok: boolean;
  commits: number;
  fixes: number;
  /** The most convincing first. */
  lost: LostFix[];
  /** How many more undos were found, which only `all` lists. Left out if there are none. */
  hidden?: number;
}

/** With the fixes that are not lost, of a whole history. `inFull` it also has mended accidents, and the lines of each loss. */
export async function scanIn(
  workspace: Workspace,
  options: ScanOptions,
  inFull = false,
): Promise<Scanned & { intact: string[] }> {
  const repository = workspace.requireRepository('scan');
  const head = await repository.head();
  if (!head) throw new WitnessError('not-found', 'this repository has no commit yet, so there is nothing to scan');
  if (!(await repository.descend(head, [])).entry)
    throw new WitnessError('not-found', `HEAD has no folder ${workspace.root}, so there is nothing to scan`);
  if (options.base !== undefined) return { ...(await scanOfBranch(workspace, head, options)), intact: [] };
  const { losses, ordinary, doubts, commits, fixes } = await lossesIn(workspace, head, options);
  const isListed = ({ standing, stillLost, isAnnounced, work }: Followed) =>
    options.all ||
    ((stillLost || (inFull && standing === 'fails')) &&
      standing !== 'ordinary' &&
      (!isAnnounced || isSecurityFix(work)));
  const lost = lostFixes(losses.filter(isListed), { strict: options.strict, withHunks: inFull });
  const open = losses.filter(({ stillLost }) => stillLost);
  const undone = new Set(
    open.flatMap(({ spots, work }) =>
      spots.some(({ fate, isMinor }) => fate === 'undone' && !isMinor) ? work.oid : [],
    ),
  );
  const hidden = ordinary + losses.length - lost.length;
  return {
    ok: isOk(workspace, lost, doubts),
    commits,
    fixes: fixes.size,
    lost,
    ...(hidden > 0 && { hidden }),
    ...(options.patch && (await patchFor(workspace, await nextCommit(workspace, head), open, options))),
    intact: [...fixes].filter((oid) => !undone.has(oid)),
  };
}

async function scanOfBranch(workspace: Workspace, head: string, options: ScanOptions): Promise<Scanned> {
  const clash = (['since', 'add'] as const).find((key) => options[key]);
  if (clash) throw new WitnessError('usage', `--base judges one change, and does not go with --${clash}`);
  const base = await baseOfCheckout(workspace, options.base);
  const { found, commits, fixes, doubts, tip } = await scanPending(workspace, base?.commit ?? head, head, options);
  const lost = lostFixes(found, { strict: options.strict, withHunks: true });
  if (commits === 0 && tip === head)
    workspace.note(`HEAD is part of ${base?.ref} and the working tree is clean, so there was nothing to judge.`);
  const ok = isOk(workspace, lost, doubts);
  return { ok, commits, fixes, lost, ...(options.patch && (await patchFor(workspace, tip, found, options))) };
}

async function patchFor(workspace: Workspace, tip: string, losses: Weighed[], { strict }: ScanOptions) {
  const { gapsOf, mend } = await import('./mend/mend.js');
  return mend(workspace, tip, await gapsOf(workspace.requireRepository('--patch'), losses, strict));
}

/** A failure outranks what could not be checked. */
function isOk(workspace: Workspace, lost: LostFix[], doubts: WitnessError[]): boolean {
  const ok = lost.every(({ fails }) => !fails);
  if (ok && doubts[0]) throw doubts[0];
  for (const { message } of doubts) workspace.note(message);
  return ok;
}
