import { append } from '../../ledger/append.js';
import { canonicalJson } from '../../ledger/canonical.js';
import { WitnessError } from '../../ledger/errors.js';
import { type SigningKey, selfAttestedKey } from '../../ledger/keys.js';
import { replaceFile } from '../../ledger/replace.js';
import { byId, mapPooled } from '../base/collections.js';
import type { Noted, ProgressOption } from '../base/options.js';
import { type KeyOption, signerFor } from '../signing/private-keys.js';
import { policyOf } from '../signing/trust.js';
import { CommitTree, readIfReadable, type Tree } from '../workspace/tree.js';
import { Workspace, type WorkspaceOptions } from '../workspace/workspace.js';
import { provenAmong } from './evidence.js';
import { hashMatcher } from './examine.js';
import { type Explained, type Fix, sameTerms } from './fix.js';
import { generatedAmong } from './generated.js';
import { inspect, throwIfUnreadable } from './inspect.js';
import { type Inspection, isLost } from './inspection.js';
import { saveEntries } from './list-edit.js';
import { formatManifest, type ManifestBody, Releases, type SignedFix, type Summary, storedFix } from './manifest.js';
import { type Migration, migrate } from './migrate.js';
import type { Reconciled } from './reconcile.js';
import { type Records, readRecords } from './records.js';
import { type FixResult, resultOf } from './results.js';
import { checkSeal } from './seal.js';
import { snapshotOf } from './snapshot.js';
import { changedStates } from './track/states.js';
import type { Plan, TrackedChange } from './track/track.js';
import { patchProblems } from './whole/store.js';

const NO_COMMIT = '0'.repeat(40);
const OS_NAMES: Record<string, string> = { darwin: 'macos', win32: 'windows' };

export interface RegenOptions extends WorkspaceOptions, KeyOption, ProgressOption {
  /** First bring the tracked entries of the list up to date from the history. It implies `ifNeeded`. */
  track?: boolean;
  /** A JSON file of package names and versions to record. By default the last manifest's carry over. */
  releases?: string;
  dryRun?: boolean;
  /** Write nothing unless a result, a definition or the kind of signer has changed. */
  ifChanged?: boolean;
  /** As `ifChanged`, but a file's new hash is no reason to write. */
  ifNeeded?: boolean;
  /** Sign this revision's files. */
  at?: string;
}

export interface RegenResult extends Noted {
  /** False only where it has refused. Regressions are recorded, not refused. */
  ok: boolean;
  status: 'written' | 'dry-run' | 'unchanged' | 'refused';
  /** What was signed, or would be. Null where it has refused. */
  snapshot: {
    commit: string;
    manifestHash: string;
    authenticity: 'self-attested' | 'external-key';
    summary: Summary;
    dirty: string[];
  } | null;
  /** The id of the new history entry. */
  entry: string | null;
  /** The files that were written. */
  written: string[];
  regressed: FixResult[];
  unchecked: FixResult[];
  rewritten: FixResult[];
  added: string[];
  amended: Explained[];
  retired: Explained[];
  /** Ids that the list has dropped or changed without a reason, which is why it has refused. */
  dropped: string[];
  changed: string[];
  migration: Migration | null;
  /** Only with `track`: what it has done to the list. */
  tracked?: TrackedChange[];
}

/** Signs the state of every fix into the manifest and the history. */
export function regen(options: RegenOptions = {}): Promise<RegenResult> {
  return Workspace.use(options, async (workspace) => {
    const key = signerFor(workspace, options);
    const work = () => (options.track ? trackAndSign : signSnapshot)(workspace, key, options);
    return options.dryRun ? work() : workspace.locked(work);
  });
}

/** The list goes first, and says why each entry has changed. A run that is stopped after that leaves the next one only the signing. */
async function trackAndSign(
  workspace: Workspace,
  key: SigningKey | undefined,
  options: RegenOptions,
): Promise<RegenResult> {
  if (options.at !== undefined) throw new WitnessError('usage', '--track follows HEAD, and does not go with --at');
  const policy = policyOf(workspace);
  const records = await readRecords(workspace, policy, 'write');
  const { list, manifest, history, reconciled } = records;
  if (reconciled.dropped.length + reconciled.changed.length > 0) return signSnapshot(workspace, key, options);
  const isSound = checkSeal(manifest, history, policy).problems.length === 0;
  const plan = await (await import('./track/track.js')).planTracking(workspace, records, { ...options, isSound });
  const { changes: tracked, entries, patches } = plan;
  const written: string[] = [];
  if (!options.dryRun && (entries.length > 0 || !list)) {
    if (!list && history) written.push(...(await import('./init.js')).addAttributes(workspace));
    await (await import('./whole/save.js')).saveWhole(workspace, list, entries, patches);
    written.push(workspace.files().fixes.name, ...(patches.length > 0 ? ['.witness/patches/'] : []));
  }
  if (options.dryRun && !list) return { ...unsigned(workspace, reconciled), ok: true, status: 'dry-run', tracked };
  const result = await signSnapshot(workspace, key, { ...options, ifNeeded: true }, plan);
  const status = options.dryRun && tracked.length > 0 ? 'dry-run' : result.status;
  return { ...result, status, tracked, written: [...new Set([...written, ...result.written])] };
}

function unsigned(workspace: Workspace, { fixes: _, undefinedIds: __, ...changes }: Reconciled) {
  const lists = { written: [], regressed: [], unchecked: [], rewritten: [] };
  return { snapshot: null, entry: null, ...lists, migration: null, ...changes, notes: workspace.notes };
}

/** The caller holds the lock. */
export async function signSnapshot(
  workspace: Workspace,
  key: SigningKey | undefined,
  options: RegenOptions = {},
  plan?: Pick<Plan, 'head' | 'settled'>,
): Promise<RegenResult> {
  const files = workspace.files();
  const records = await readRecords(workspace, policyOf(workspace), 'write');
  const { lastSigned, history } = records;
  if (lastSigned?.version !== 1) workspace.requireIfExplicit(files.fixes);
  const { fixes: inForce, ...changes } = records.reconciled;
  const nothing = unsigned(workspace, records.reconciled);
  if (changes.dropped.length + changes.changed.length > 0) return { ok: false, status: 'refused', ...nothing };
  if (!records.list && !lastSigned) {
    throw new WitnessError(
      'not-found',
      `nothing is registered: ${files.fixes.name} does not exist. Start with \`witness regen --track\`, or with: witness add <id> --file <file> --marker <text>`,
    );
  }

  const settled = new Map(plan?.settled.map((one) => [one.fix.id, one]));
  const isOpen = ({ id }: Fix) => !settled.has(id);
  const [damaged] = await patchProblems(workspace, inForce.filter(isOpen));
  if (damaged) throw new WitnessError('invalid-input', damaged.message);
  const tree = await workspace.treeAt(options.at);
  const migrated = lastSigned?.version === 1 ? await migrate(workspace, tree, records.list, inForce) : undefined;
  const sound = reviewSeal(workspace, records, key);
  const fixes = migrated?.fixes ?? inForce;
  const trackedTo = (options.dryRun ? undefined : plan?.head) ?? lastSigned?.trackedTo;
  const rest = fixes.filter(isOpen);
  for (const one of await inspect(workspace, tree, rest, lastSigned, { trackedTo, relyOnSigned: sound && 'tracked' }))
    settled.set(one.fix.id, one);
  const inspections = fixes.flatMap(({ id }) => settled.get(id) ?? []);
  throwIfUnreadable(inspections);
  const body = { ...(await describe(workspace, tree, inspections, records, options)), trackedTo };
  const manifest = formatManifest(body, key);
  const results = (wanted: (inspection: Inspection) => boolean) =>
    inspections.filter(wanted).map((inspection) => resultOf(inspection, undefined));
  const result = {
    ...nothing,
    snapshot: {
      commit: body.gitCommit,
      manifestHash: manifest.hash,
      authenticity: key ? 'external-key' : 'self-attested',
      summary: body.summary,
      dirty: body.dirty,
    } as const,
    regressed: results(isLost),
    unchecked: results(({ verdict }) => verdict.state === 'unbuilt'),
    rewritten: results(({ fix, verdict }) => verdict.state === 'rewritten' && !fix.tracked),
    migration: migrated?.migration ?? null,
  };
  const states = history && changedStates(history, body, records.list?.entries ?? []);
  const isNews = Boolean(states?.length) || (plan !== undefined && !lastSigned?.trackedTo);
  if ((options.ifChanged || options.ifNeeded) && sound && !isNews && saysTheSame(records, body, options))
    return { ok: true, status: 'unchanged', ...result };
  if (options.dryRun) return { ok: true, status: 'dry-run', ...result };

  // The list goes first and the manifest last: stopped anywhere between, the next regen finds what it needs.
  const saved = migrated?.changes.length ? saveEntries(workspace, records.list, migrated.changes) : [];
  const writeManifest = () => replaceFile(files.manifest.absolute, manifest.text);
  const snapshot = history && snapshotOf(body, manifest.hash, changes.retired, states);
  const entry = snapshot ? append(history.ledger, snapshot, key ?? selfAttestedKey(), writeManifest) : null;
  if (!history) writeManifest();
  const written = [...saved, ...[files.manifest, files.history].flatMap((file) => file?.name ?? [])];
  return { ok: true, status: 'written', ...result, entry, written };
}

async function describe(
  workspace: Workspace,
  tree: Tree,
  inspections: Inspection[],
  { lastSigned }: Records,
  options: RegenOptions,
): Promise<ManifestBody> {
  const { repository } = workspace;
  const head = await repository?.head();
  const commit = tree.commit ?? head;
  const committed = repository && head ? new CommitTree(repository, head) : undefined;
  // A file that is there is generated or not as it stands now. Only of an absent one do we need to remember.
  const existing = inspections.filter(({ verdict }) => 'hash' in verdict && verdict.hash.sha256 !== '');
  const paths = existing.map(({ fix, movedTo }) => movedTo ?? fix.file);
  const generated = await generatedAmong(workspace, tree, paths);
  const earlier = byId(lastSigned?.fixes ?? []);
  const fixes = inspections.map((inspection) => signedFix(inspection, earlier.get(inspection.fix.id), generated));
  const { proven, problems } = await provenAmong(workspace, fixes);
  for (const problem of problems) workspace.note(problem);
  for (const fix of fixes) if (fix.tests) fix.proven = proven.has(fix.id);
  return {
    branch: (commit === head && (await (await repository?.backend())?.branch())) || 'HEAD',
    dirty: tree.commit === undefined ? await dirtyFiles(committed, fixes, inspections) : [],
    fixes,
    gitCommit: commit ?? NO_COMMIT,
    issuedAt: new Date().toISOString(),
    os: OS_NAMES[process.platform] ?? 'linux',
    releases: options.releases === undefined ? (lastSigned?.releases ?? {}) : readReleases(workspace, options.releases),
    summary: {
      missing: inspections.filter(({ verdict }) => verdict.state === 'missing').length,
      totalFixes: fixes.length,
      verified: fixes.filter((fix) => fix.markerVerified).length,
    },
  };
}

function signedFix(inspection: Inspection, earlier: SignedFix | undefined, generated: Set<string>): SignedFix {
  const { fix, verdict, movedTo, otherFiles } = inspection;
  const lastHash = earlier?.file === fix.file ? earlier.sha256 : '';
  if (verdict.state === 'unbuilt') {
    const reason = earlier && sameTerms(earlier, fix) ? earlier.reason : undefined;
    return { ...fix, sha256: lastHash, markerVerified: false, generated: true, unchecked: true, reason };
  }
  if (!('hash' in verdict))
    return { ...fix, sha256: lastHash, markerVerified: false, generated: false, unchecked: false, reason: 'missing' };
  return {
    ...fix,
    // A hash that still holds in the other line-ending form is kept, or each checkout would rewrite them all.
    sha256: earlier && verdict.hash.matches ? earlier.sha256 : verdict.hash.sha256,
    markerVerified: verdict.state === 'present',
    reason: verdict.state === 'regressed' ? verdict.reason : verdict.state === 'rewritten' ? verdict.state : undefined,
    generated: generated.has(movedTo ?? fix.file),
    // A rewritten fix has neither passed nor failed.
    unchecked: verdict.state === 'rewritten',
    movedTo,
    otherFiles,
  };
}

async function dirtyFiles(
  committed: Tree | undefined,
  fixes: SignedFix[],
  inspections: Inspection[],
): Promise<string[]> {
  const hashes = new Map<string, string | undefined>();
  for (const [index, { fix, verdict, movedTo }] of inspections.entries()) {
    if (!fixes[index]?.generated)
      hashes.set(movedTo ?? fix.file, ('hash' in verdict && verdict.hash.sha256) || undefined);
    for (const { file, sha256 } of fixes[index]?.otherFiles ?? []) hashes.set(file, sha256 || undefined);
  }
  const dirty = await mapPooled([...hashes], 32, async ([path, hash]) => {
    const bytes = committed && (await readIfReadable(committed, path));
    return (bytes ? hashMatcher(bytes)(hash).matches : hash === undefined) ? [] : path;
  });
  return dirty.flat().sort();
}

function readReleases(workspace: Workspace, typed: string): Record<string, unknown> {
  const file = workspace.fileNamed(typed);
  workspace.requireIfExplicit(file);
  return workspace.document(file)?.check(Releases) ?? {};
}

/** Says what is wrong with the manifest that is being replaced. True if it could stay. */
function reviewSeal(workspace: Workspace, { manifest, history }: Records, key: SigningKey | undefined): boolean {
  const { keys } = workspace.config();
  const pinned = keys.length === 0 ? key?.publicKey : undefined;
  const { signature, problems } = checkSeal(manifest, history, { keys, pinned });
  for (const { code } of problems.filter(({ code }) => code !== 'downgrade' && code !== 'no-manifest')) {
    workspace.note(
      `The last manifest did not verify (${code}). If you do not know why, look at its history in Git before you commit.`,
    );
  }
  const revoked = keys.some(({ publicKey, revoked }) => revoked && publicKey === signature?.publicKey);
  const historyWhole = !history || (history.ledger.file.exists && !history.ledger.torn);
  return manifest?.version === 2 && problems.length === 0 && !revoked && historyWhole;
}

function saysTheSame({ manifest }: Records, body: ManifestBody, { ifChanged }: RegenOptions): boolean {
  const compared = (fix: SignedFix) => storedFix(ifChanged ? fix : { ...fix, sha256: '', otherFiles: undefined });
  const results = ({ fixes, releases }: Pick<ManifestBody, 'fixes' | 'releases'>) =>
    [canonicalJson(releases), ...fixes.map((fix) => JSON.stringify(compared(fix))).sort()].join();
  return manifest !== undefined && results(manifest) === results(body);
}
