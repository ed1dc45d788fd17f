import { existsSync } from 'node:fs';
import * as v from 'valibot';
import { sha256 } from '../../../ledger/canonical.js';
import { WitnessError } from '../../../ledger/errors.js';
import type { SigningKey } from '../../../ledger/keys.js';
import { groupBy } from '../../base/collections.js';
import type { Noted } from '../../base/options.js';
import { RootPath } from '../../config/values.js';
import { actorOf, freshId } from '../../evidence/actor.js';
import { type Attested, type Authenticity, evidenceSigner, Journal } from '../../evidence/journal.js';
import type { KeyOption } from '../../signing/private-keys.js';
import { attempt } from '../../workspace/committed.js';
import { refuseInsideRun } from '../../workspace/current-run.js';
import { Workspace, type WorkspaceOptions } from '../../workspace/workspace.js';
import { onlyNamesTests } from './criteria/references.js';
import { Markdown } from './markdown.js';
import { filesNamed } from './select.js';
import { afterTestLabel, boxIn, isTestLine, withMark } from './task-list.js';

const ApprovalSchema = v.object({
  path: RootPath,
  /** Of the text without what work on it may add: ticks, `Test:` lines, and other line endings. */
  sha256: v.string(),
  /** A digest of each tick and `Test:` line that it had, with its place. More may come, and none may go. */
  marks: v.array(v.string()),
  actor: v.string(),
  at: v.string(),
});

const APPROVALS = new Journal('approvals', 'approval', ApprovalSchema);

/** Starts the name of each approval of a file, so that a hook need not read all the others. */
const prefixOf = (path: string) => `${sha256(path).slice(0, 12)}-`;

export interface SpecStatus {
  path: string;
  status: 'approved' | 'stale' | 'missing' | 'not-approved';
  /** The rest is of the approval that holds, or else of the newest. */
  sha256: string | null;
  actor: string | null;
  at: string | null;
  authenticity: Authenticity | null;
}

export interface SpecStatusResult extends Noted {
  ok: boolean;
  specs: SpecStatus[];
  /** Approvals that do not verify, and so count for nothing. */
  problems: string[];
}

type Approval = v.InferOutput<typeof ApprovalSchema>;

function fingerprint(markdown: Markdown) {
  const [prose, { lines }] = [markdown.colouredProse(), markdown];
  const kept: string[] = [];
  const marks: string[] = [];
  /** The marks of `Test:` lines that say more than which tests. Nobody may add those to an approved spec. */
  const remarks: string[] = [];
  for (const [index, line] of lines.entries()) {
    const said = prose[index] ?? '';
    const box = boxIn(said);
    const isTest = isTestLine(said);
    if (isTest || box?.state === 'done') marks.push(sha256(`${kept.length} ${isTest ? line : 'done'}`).slice(0, 16));
    if (isTest && !(line === said && onlyNamesTests(afterTestLabel(line)))) remarks.push(...marks.slice(-1));
    if (!isTest) kept.push(withMark(line, box, ' '));
  }
  if (kept.at(-1) === '') kept.pop();
  return { sha256: sha256(kept.join('\n')), marks, remarks };
}

function holdsFor(approved: Approval, now: ReturnType<typeof fingerprint>): boolean {
  const within = (some: string[], all: Set<string>) => some.every((mark) => all.has(mark));
  return (
    approved.sha256 === now.sha256 &&
    within(approved.marks, new Set(now.marks)) &&
    within(now.remarks, new Set(approved.marks))
  );
}

/** Signs that these files say what is wanted. */
export function approveSpecs(options: WorkspaceOptions & KeyOption & { files: string[] }): Promise<SpecStatusResult> {
  return Workspace.use(options, async (workspace) => {
    if (options.files.length === 0) throw new WitnessError('usage', 'name at least one file to approve');
    refuseInsideRun(workspace, 'approve a spec');
    const paths = await filesNamed(workspace, options.files);
    await approve(workspace, paths, evidenceSigner(workspace, options));
    return statusOf(workspace, paths);
  });
}

export async function approve(workspace: Workspace, paths: string[], key: SigningKey): Promise<void> {
  const specs = paths.map((path) => ({ path, ...fingerprint(Markdown.read(workspace.fileAt(path))) }));
  const actor = await actorOf(workspace);
  await workspace.locked(async () => {
    const at = new Date().toISOString();
    for (const { remarks: _, ...spec } of specs)
      APPROVALS.append(workspace, prefixOf(spec.path) + freshId(), { ...spec, actor, at }, key);
  });
}

/** Whether files are still as they were approved: those named, or else all that have an approval. */
export function specStatus(options: WorkspaceOptions & { files?: string[] } = {}): Promise<SpecStatusResult> {
  return Workspace.use(options, async (workspace) => {
    const paths = options.files?.length ? await filesNamed(workspace, options.files) : undefined;
    const result = await statusOf(workspace, paths);
    if (result.specs.length + result.problems.length > 0) return result;
    throw new WitnessError(
      'not-found',
      'no spec has been approved, so nothing was checked. Start with: witness spec approve <file>',
    );
  });
}

export async function statusOf(workspace: Workspace, paths?: string[]): Promise<SpecStatusResult> {
  const prefixes = paths && new Set(paths.map(prefixOf));
  const readings = APPROVALS.names(workspace)
    .filter((name) => prefixes?.has(name.slice(0, name.indexOf('-') + 1)) ?? true)
    .map((name) => APPROVALS.read(workspace, name));
  const approvals = groupBy(
    readings.flatMap(({ records }) => records),
    ({ value }) => value.path,
  );
  const specs: SpecStatus[] = [];
  for (const path of paths ?? [...approvals.keys()].sort())
    specs.push(await statusAgainst(workspace, path, approvals.get(path) ?? []));
  const problems = readings.flatMap(({ problem }) => problem ?? []);
  const ok = specs.every(({ status }) => status === 'approved') && (paths !== undefined || problems.length === 0);
  return { ok, specs, problems, notes: workspace.notes };
}

async function statusAgainst(workspace: Workspace, path: string, approvals: Attested<Approval>[]): Promise<SpecStatus> {
  const file = workspace.fileAt(path);
  const now = existsSync(file.absolute) ? await attempt(() => fingerprint(Markdown.read(file))) : undefined;
  const newestFirst = approvals.toSorted((a, b) => Number(a.value.at < b.value.at) - Number(a.value.at > b.value.at));
  const holding = newestFirst.find(({ value }) => now && 'sha256' in now && holdsFor(value, now));
  const shown = holding ?? newestFirst[0];
  let status: SpecStatus['status'] = holding ? 'approved' : 'stale';
  if (!now || !shown) status = now ? 'not-approved' : 'missing';
  const { sha256 = null, actor = null, at = null } = shown?.value ?? {};
  return { path, status, sha256, actor, at, authenticity: shown?.authenticity ?? null };
}
