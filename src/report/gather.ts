// Asks the engine for all that the page shows of one repository.

import { basename, resolve } from 'node:path';
import { byId } from '../base/collections.js';
import type { ProgressOption } from '../base/options.js';
import { readList, readManifest } from '../fixes/records.js';
import { type VerifyResult, verify } from '../fixes/verify.js';
import type { LostFix } from '../scan/lost-fix.js';
import { scanIn } from '../scan/scan.js';
import { type PinOption, policyOf } from '../signing/trust.js';
import { Workspace, type WorkspaceOptions } from '../workspace/workspace.js';
import { type Asked, readChange } from './change.js';
import { readLosses } from './losses.js';
import { ifRead, orNothing, type Part, partOf, Unread } from './part.js';
import { readPast } from './past.js';
import { readReleases } from './releases.js';
import { signerOf } from './signers.js';
import { readTasks } from './tasks.js';
import { readWorkflows } from './workflows.js';

export type Subject = Awaited<ReturnType<typeof read>>;

type Options = WorkspaceOptions & PinOption & ProgressOption & { in?: string[]; asked: Asked };

export async function gather(options: Options): Promise<Subject> {
  const subject = await partOf(() => Workspace.use(options, (workspace) => read(workspace, options)));
  if (!(subject instanceof Unread)) return subject;
  const root = resolve(options.cwd ?? '.', options.root ?? '.');
  const parts = { now: subject, past: subject, audit: subject, releases: subject, tasks: subject, flows: subject };
  const unknown = { head: undefined, change: undefined, signer: undefined, scan: undefined, isNew: false };
  return {
    name: basename(root),
    root,
    ...parts,
    ...unknown,
    lost: [],
    entries: [],
    unsignedRetirements: [],
    notes: [],
  };
}

async function read(workspace: Workspace, { asked, ...options }: Options) {
  const { root, repository } = workspace;
  const change = await partOf(() => readChange(workspace, options, asked));
  const now = await partOf(() => verify(options));
  const keyChanges = ifRead(change)?.result.keyChanges ?? [];
  const proposed = keyChanges.flatMap(({ change, publicKey }) => (change === 'removed' ? [] : publicKey));
  const { past, audit } = await readPast(workspace, { ...options, proposed });
  const lost = await readLosses(workspace, options, ifRead(now), ifRead(change));
  const releases = await partOf(() => readReleases(workspace, options.in));
  const signature = manifestProblems(now).length === 0 ? ifRead(now)?.signature : undefined;
  const entries = (await orNothing(async () => readList(workspace)))?.entries ?? [];
  const signed = byId((await orNothing(async () => readManifest(workspace)))?.fixes ?? []);
  const head = await orNothing(async () => repository?.head());
  const isNew = (await orNothing(async () => !readList(workspace) && !readManifest(workspace))) ?? false;
  const scan = async () => ({
    ...(await scanIn(workspace, { onProgress: options.onProgress }, true)),
    isShallow: Boolean(repository?.boundary().size),
  });
  const isScanned = head && !change && (asked.scan ?? (isNew || ifRead(now)?.results.length === 0));
  return {
    name: basename(root),
    root,
    head,
    /** Undefined where there is no base to compare with. */
    change,
    now,
    /** Of the manifest, if it has one and that verifies. */
    signer: signature ? signerOf(signature.publicKey, { ...policyOf(workspace, options), proposed }) : undefined,
    lost,
    /** Of the whole history. Undefined where there is a base, or there are fixes and nobody has asked for it. */
    scan: isScanned ? await partOf(scan) : undefined,
    /** Whether the repository has neither a fix list nor a manifest. */
    isNew,
    /** The entries of the fix list, with the retired ones. */
    entries,
    /** The fixes that the list has retired since the manifest was signed. */
    unsignedRetirements: entries.flatMap(({ id, retired }) => (retired !== undefined && signed.has(id) ? id : [])),
    past,
    audit,
    releases,
    tasks: await partOf(() => readTasks(workspace, { ...options, proposed })),
    flows: await partOf(() => readWorkflows({ ...options, proposed })),
    notes: [...new Set([...(ifRead(change)?.result.notes ?? []), ...(ifRead(now)?.notes ?? []), ...workspace.notes])],
  };
}

/** `verify` lists damaged patches and proofs beside them, which are files of their own. */
export function manifestProblems(now: Part<VerifyResult>): VerifyResult['problems'] {
  return ifRead(now)?.problems.filter(({ code }) => code !== 'bad-patch' && code !== 'bad-proof') ?? [];
}

/** How many fixes the list has added, amended or retired since the manifest was signed. */
export function unsignedIn({ now, unsignedRetirements }: Subject): number {
  return unsignedRetirements.length + (ifRead(now)?.results.filter(({ signed }) => !signed).length ?? 0);
}

/** Whether the scan is all that there is to say of it. */
export const isUnlisted = ({ isNew, scan }: Subject) => isNew && ifRead(scan) !== undefined;

/** The work that an accident has left lost, apart from the registered fixes. */
export function undoneIn({ change, scan, lost, entries }: Subject): LostFix[] {
  const ids = new Set(lost.map(({ id }) => id));
  const shown = entries.flatMap(({ id, commit }) => (ids.has(id) && commit) || []);
  const found = ifRead(change)?.result.undone ?? ifRead(scan)?.lost ?? [];
  return found.filter(({ fails, fix }) => fails && !shown.some((commit) => fix.commit.startsWith(commit)));
}
