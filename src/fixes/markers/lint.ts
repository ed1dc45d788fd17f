import { posix } from 'node:path';
import { WitnessError } from '../../../ledger/errors.js';
import { groupBy } from '../../base/collections.js';
import type { Noted } from '../../base/options.js';
import { sample, short } from '../../base/wording.js';
import { VERSION_NUMBER } from '../../match/cut/minor.js';
import { occurrences } from '../../match/marker/layout.js';
import { holds } from '../../match/marker/presence.js';
import { policyOf } from '../../signing/trust.js';
import { isData } from '../../source/role.js';
import { type Source, sourceOf } from '../../source/source.js';
import { committedChange } from '../../workspace/change.js';
import { CommitTree, readIfReadable } from '../../workspace/tree.js';
import { Workspace, type WorkspaceOptions } from '../../workspace/workspace.js';
import type { Fix } from '../fix.js';
import { generatedAmong, trackedWhenSigned } from '../generated.js';
import { readRecords } from '../records.js';
import { Capture } from '../whole/capture.js';
import { type BareKind, bareKindOf } from './bare.js';
import { best, codeLines, liveCount, spanning } from './choose.js';

export interface WeakMarker {
  id: string;
  code: 'repeated' | 'version-number' | 'generated' | 'predates-fix' | BareKind;
  message: string;
  /** A better marker, where one can be found. */
  suggestion: { file: string; marker: string } | null;
}

export interface LintResult extends Noted {
  ok: boolean;
  checked: number;
  findings: WeakMarker[];
}

interface Subject {
  workspace: Workspace;
  fix: Fix & { marker: string };
  source: Source | undefined;
  isGenerated: boolean;
  /** The code that the fix's commit found, where it names one. */
  before: Source[];
}

type Suggestion = WeakMarker['suggestion'];
type Weakness = Omit<WeakMarker, 'id'> | undefined;

const CHECKS = [repeated, holdsVersion, inGeneratedFile, predatesFix];

/** Finds the markers that could stay while their fix goes, or go while it stays. */
export function lint(options: WorkspaceOptions = {}): Promise<LintResult> {
  return Workspace.use(options, async (workspace) => {
    workspace.requireIfExplicit(workspace.files().fixes, workspace.files().manifest);
    const { reconciled, lastSigned } = await readRecords(workspace, policyOf(workspace), 'read');
    if (reconciled.fixes.length === 0)
      throw new WitnessError(
        'not-found',
        'nothing is registered, so there is no marker to look at. See `witness add --help`.',
      );
    const fixes = reconciled.fixes.filter(
      (fix): fix is Subject['fix'] => fix.marker !== undefined && fix.patch === undefined,
    );
    const byFile = groupBy(fixes, (fix) => fix.file);
    const wasTracked = trackedWhenSigned(workspace, lastSigned);
    const generated = await generatedAmong(workspace, workspace.tree, byFile.keys(), wasTracked);

    const findings: WeakMarker[] = [];
    const unseen: string[] = [];
    for (const [path, inFile] of byFile) {
      const source = await sourceOf(path, await readIfReadable(workspace.tree, path));
      const isGenerated = generated.has(path) || workspace.kindOf(path) === 'generated';
      for (const fix of inFile) {
        if (!holds({ ...fix, absent: undefined }, source)) unseen.push(fix.id);
        const subject = { workspace, fix, source, isGenerated, before: await codeBefore(workspace, fix) };
        const weaknesses = await Promise.all(CHECKS.map((check) => check(subject)));
        // The advice for any other weakness replaces the marker already.
        for (const weakness of weaknesses.some(Boolean) ? weaknesses : [await isBare(subject)])
          if (weakness)
            findings.push({ id: fix.id, ...weakness, suggestion: await ifItHolds(subject, weakness.suggestion) });
      }
    }
    if (unseen.length > 0)
      workspace.note(`Not counted, since the marker is not in its file: ${sample(unseen, 3)}. See \`witness verify\`.`);
    return { ok: findings.length === 0, checked: fixes.length, findings, notes: workspace.notes };
  });
}

/** An amendment keeps the fix's `count` and `absent`, and is refused unless they hold with the new marker and file. */
async function ifItHolds({ workspace, fix }: Subject, suggestion: Suggestion): Promise<Suggestion> {
  if (!suggestion) return null;
  const { file, marker } = suggestion;
  if (file === fix.file && marker === fix.marker) return null;
  const source = await sourceOf(file, await readIfReadable(workspace.tree, file));
  return holds({ ...fix, marker, word: false }, source) ? suggestion : null;
}

/** The fix's file in the parent of its commit or, if it has had another name, the files that the commit changed. */
async function codeBefore(workspace: Workspace, fix: Fix): Promise<Source[]> {
  const { repository } = workspace;
  if (fix.commit === undefined || !repository) return [];
  const commit = await repository.resolve(fix.commit);
  const [parent] = commit ? (await repository.commit(commit)).parents : [];
  if (!commit || (parent !== undefined && !(await repository.resolve(parent)))) {
    workspace.note(
      `${fix.id}: this clone lacks its commit or that one's parent, so the marker was not compared with the code before it.`,
    );
    return [];
  }
  if (parent === undefined) return [];
  const own = await sourceOf(fix.file, await readIfReadable(new CommitTree(repository, parent), fix.file));
  if (own) return [own];
  const change = await committedChange(repository, parent, commit);
  const sources: Source[] = [];
  for (const file of change.files.filter(({ path }) => workspace.kindOf(path) === workspace.kindOf(fix.file))) {
    const source = await sourceOf(file.path, await change.read(file, 'before'));
    if (source) sources.push(source);
  }
  return sources;
}

async function repeated(subject: Subject): Promise<Weakness> {
  const { fix, source } = subject;
  const times = source ? liveCount(fix.marker, source, fix) : 0;
  if (times <= (fix.count ?? 1)) return undefined;
  const message = `the marker occurs ${times} times, so the fix can go while it stays. Choose a longer one, or set --count ${times}.`;
  return { code: 'repeated', message, suggestion: (await fromItsCommit(subject)) ?? widened(subject) };
}

async function holdsVersion(subject: Subject): Promise<Weakness> {
  if (!VERSION_NUMBER.test(subject.fix.marker)) return undefined;
  const aroundVersions = (text: string) =>
    text
      .split(new RegExp(VERSION_NUMBER, 'g'))
      .map((part) => part.trim())
      .filter((part) => part.length >= 8);
  // In a list of dependencies the number is the fix, and the name beside it proves nothing.
  const suggestion = isData(subject.fix.file) ? null : widened(subject, aroundVersions);
  const message = 'the marker holds a version number, so the next upgrade will look like a regression.';
  return { code: 'version-number', message, suggestion };
}

async function inGeneratedFile({ workspace, fix, isGenerated }: Subject): Promise<Weakness> {
  if (!isGenerated) return undefined;
  const stem = (path: string) => posix.basename(path).split('.')[0];
  const sharedStart = (path: string) => [...path].findIndex((character, index) => character !== fix.file[index]);
  const namesakes = [...((await workspace.repository?.index())?.keys() ?? [])].filter(
    (path) => stem(path) === stem(fix.file) && workspace.kindOf(path) === 'source',
  );
  const message =
    'the marker stands in a generated file, so it is checked only after a build, and Git cannot say who lost it.';
  for (const file of namesakes.sort((a, b) => sharedStart(b) - sharedStart(a))) {
    if (holds(fix, await sourceOf(file, await readIfReadable(workspace.tree, file))))
      return { code: 'generated', message, suggestion: { file, marker: fix.marker } };
  }
  return { code: 'generated', message, suggestion: null };
}

async function predatesFix(subject: Subject): Promise<Weakness> {
  const { fix, before } = subject;
  if (fix.commit === undefined || !before.some((source) => holds(fix, source))) return undefined;
  const message = `the marker was there before ${short(fix.commit)}, so it proves nothing.`;
  return { code: 'predates-fix', message, suggestion: await fromItsCommit(subject) };
}

const BARE: Record<BareKind, string> = {
  condition: 'only a condition, so what depends on it can go while it stays.',
  import: 'only an import, which stays when the last use of it goes.',
  declaration: 'only a declaration, which stays when the code behind it goes.',
};

async function isBare(subject: Subject): Promise<Weakness> {
  const code = subject.source && bareKindOf(subject.fix, subject.source);
  if (!code) return undefined;
  const suggestion = (code === 'import' ? null : widened(subject)) ?? (await fromItsCommit(subject));
  return { code, message: `the marker is ${BARE[code]}`, suggestion };
}

/** A line that its commit has added, in the fix's own file if there is one. */
async function fromItsCommit({ workspace, fix, before }: Subject): Promise<Suggestion> {
  const { repository } = workspace;
  const oid = fix.commit === undefined ? undefined : await repository?.resolve(fix.commit);
  if (!repository || !oid || repository.boundary().has(oid)) return null;
  const located = await new Capture(workspace).locate(await repository.commit(oid));
  const present = located.filter(({ verdict }) => verdict === 'present');
  const byFile = [...groupBy(present, ({ path }) => path)];
  for (const [file, some] of byFile.sort(([a], [b]) => Number(b === fix.file) - Number(a === fix.file))) {
    const source = await sourceOf(file, await readIfReadable(workspace.tree, file));
    const lines = some.flatMap(({ hunk }) => hunk.added.split('\n').map((line) => line.trim()));
    const marker = source && best(lines, (text) => isStrong(text, source, before));
    if (marker !== undefined) return { file, marker };
  }
  return null;
}

const isStrong = (marker: string, source: Source, before: Source[]) =>
  liveCount(marker, source) === 1 &&
  !bareKindOf({ marker }, source) &&
  !before.some((earlier) => holds({ marker }, earlier));

/** The lines that the marker stands on, or the parts of them that `cut` keeps, where that is unique and new. */
function widened({ fix, source, before }: Subject, cut = (text: string) => [text]): Suggestion {
  if (!source) return null;
  const lines = codeLines(source);
  const candidates = [...occurrences(fix.marker, source, fix)].slice(0, 20).flatMap(({ start, end }) => {
    const first = lines.findIndex((line) => line.end > start);
    const last = lines.findLastIndex((line) => line.start < end);
    if (first < 0 || first > last) return [];
    return [lines[last], lines[last + 1]].flatMap((line) => spanning(source, lines[first], line) ?? []);
  });
  const marker = best(candidates.flatMap(cut), (text) => isStrong(text, source, before));
  return marker === undefined ? null : { file: fix.file, marker };
}
