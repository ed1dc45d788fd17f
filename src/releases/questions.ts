// From what a person names to the fixes that are asked about.
import { join } from 'node:path';
import { WitnessError } from '../../ledger/errors.js';
import { DOCUMENT_LIMIT } from '../base/limits.js';
import { once } from '../base/memo.js';
import { requireText } from '../base/options.js';
import { sample, short } from '../base/wording.js';
import { earlierForms } from '../fixes/earlier-forms.js';
import type { Fix } from '../fixes/fix.js';
import { declaredBy } from '../fixes/reconcile.js';
import { readList, readManifest } from '../fixes/records.js';
import { readPatch } from '../fixes/whole/store.js';
import { asPatch } from '../fixes/whole/stored-patch.js';
import { patchInFile } from '../match/cut/patch-file.js';
import type { Judge } from '../match/judge.js';
import { ifValid } from '../workspace/committed.js';
import { entriesUnder } from '../workspace/entries.js';
import { readFile } from '../workspace/files.js';
import type { Workspace } from '../workspace/workspace.js';
import type { Advisory, RecordFile } from './advisories.js';
import { type Form, formsOf, type Part, partOf, summed, typedPart } from './parts.js';
import { onDisk } from './targets.js';

/** It has forms, or else only a marker, or else a reason why it is not checked. */
export interface Question {
  name: string;
  subject: string;
  forms?: Form[];
  marked?: Fix;
  /** The commit that its entry names, which this clone may lack. */
  registered?: string;
  /** The forms that a registered fix has had before it was amended. */
  earlier?: Question[];
  notChecked?: string;
  advisory?: Advisory;
}

/** The files that a fix changes. */
export const pathsOf = ({ forms = [], marked, earlier = [] }: Question): string[] => [
  ...(marked ? [marked.file] : forms.flat().flatMap(({ patch }) => patch.hunks.map(({ file }) => file))),
  ...earlier.flatMap(pathsOf),
];

const PATCH = /\.(?:patch|diff)$/i;
const RECORD = /\.(?:json|ya?ml)$/i;

/** With nothing `typed`, every registered fix. */
export async function questionsOf(workspace: Workspace, judge: Judge, typed: string[]): Promise<Question[]> {
  const registered = once(() => {
    workspace.requireIfExplicit(workspace.files().fixes);
    return declaredBy(readList(workspace), readManifest(workspace)).fixes;
  });
  const [questions, records] = [[] as Question[], [] as RecordFile[]];
  if (typed.length === 0) questions.push(...(await ofEntries(workspace, judge, registered())));
  for (const name of new Set(typed)) {
    const found = await onDisk(workspace, requireText(name, 'the fix'));
    const fix = !found || found.isFolder ? registered().find(({ id }) => id === name) : undefined;
    if (fix) questions.push(...(await ofEntries(workspace, judge, [fix])));
    else if (!found) questions.push(withHunks(await ofRevisions(workspace, judge, name)));
    else
      for (const file of found.isFolder ? filesUnder(found.path, name) : [{ path: found.path, name, isNamed: true }])
        if (RECORD.test(file.name)) records.push(file);
        else questions.push(...(await ofPatchFile(workspace, file)));
  }
  if (records.length > 0)
    for (const advisory of await (await import('./advisories.js')).advisoriesIn(workspace, records))
      questions.push(await ofAdvisory(workspace, judge, advisory));
  if (questions.length > 0) return questions;
  throw new WitnessError(
    'not-found',
    records.length > 0
      ? `not checked: ${sample(typed)} has no record in force that is about this repository. ${workspace.notes.join(' ')} Run it in a clone that has the fix's commits.`
      : typed.length > 0
        ? `${sample(typed)} has no patch that changes text.`
        : 'nothing is registered, so name the fix: a revision, a range, a patch file or an advisory. See `witness contains --help`.',
  );
}

function filesUnder(folder: string, typed: string): RecordFile[] {
  const paths = entriesUnder(folder)
    .map(({ path }) => path)
    .filter((path) => (PATCH.test(path) || RECORD.test(path)) && !/(?:^|\/)\./.test(path));
  if (paths.length === 0)
    throw new WitnessError(
      'not-found',
      `${typed} has no .patch or .diff file, and no advisory. A target goes after --in.`,
    );
  return paths.map((path) => ({ path: join(folder, path), name: join(typed, path), isNamed: false }));
}

/** In a folder, a cover letter or a mere rename is passed over. */
async function ofPatchFile(workspace: Workspace, { path, name, isNamed }: RecordFile): Promise<Question[]> {
  const patch = await patchInFile(name, readFile(path, name, { ...DOCUMENT_LIMIT, of: 'a patch' }) ?? Buffer.alloc(0));
  if (isNamed || patch.hunks.length > 0) return [withHunks({ name, subject: '', forms: [[{ patch }]] })];
  workspace.note(`Not judged, since it changes no text: ${name}.`);
  return [];
}

function withHunks(question: Question): Question {
  if (question.forms?.flat().every(({ patch }) => patch.hunks.length > 0)) return question;
  throw new WitnessError(
    'invalid-input',
    `${question.name} changes no text, so there is nothing to look for. It is empty, or only renames files or changes binary ones.`,
  );
}

async function ofEntries(workspace: Workspace, judge: Judge, fixes: Fix[]): Promise<Question[]> {
  const [questions, past] = [[] as Question[], await earlierForms(workspace, fixes)];
  for (const fix of fixes) {
    const earlier: Question[] = [];
    for (const form of past.get(fix.id) ?? []) {
      // What must stay out today must do so in every form.
      const question = await ifValid(() =>
        ofEntry(workspace, judge, { ...form.fix, absent: fix.absent }, form.storedIn),
      );
      if (question && (question.forms ? fix.absent === undefined : form.fix.marker)) earlier.push(question);
    }
    questions.push({ ...(await ofEntry(workspace, judge, fix)), earlier });
  }
  return questions;
}

/** An entry's marker is the last resort, since it knows nothing of the unfixed code. */
async function ofEntry(workspace: Workspace, judge: Judge, fix: Fix, storedIn?: string): Promise<Question> {
  const [{ repository }, head] = [workspace, { name: fix.id, subject: fix.desc, registered: fix.commit }];
  const found = fix.commit === undefined ? undefined : await repository?.resolve(fix.commit);
  const commit = found && !repository?.boundary().has(found) ? found : undefined;
  if (fix.patch !== undefined) {
    const base = commit && (await repository?.commit(commit))?.parents[0];
    return { ...head, forms: [[{ patch: asPatch(await readPatch(workspace, fix.patch, [storedIn])), commit, base }]] };
  }
  const part = commit && fix.amended === undefined ? await partOf(workspace, judge, commit) : undefined;
  return part?.patch.hunks.length ? { ...head, forms: [[part]] } : { ...head, marked: fix };
}

/** A tag may have a `+` in its own name. */
async function ofRevisions(workspace: Workspace, judge: Judge, typed: string): Promise<Question> {
  const whole = await typedPart(workspace, judge, typed);
  const parts: Part[] = whole ? [whole] : [];
  for (const name of whole ? [] : typed.split('+')) {
    const part = name && name !== typed ? await typedPart(workspace, judge, name) : undefined;
    if (!part) {
      const isShallow = workspace.repository?.boundary().size;
      const hint = isShallow ? 'This is a shallow clone: run `git fetch --unshallow`.' : workspace.overlookedRoot();
      const fault = `"${name || typed}" is no revision, registered id or patch file.`;
      throw new WitnessError('not-found', hint ? `${fault} ${hint}` : fault);
    }
    parts.push(part);
  }
  const commit = typed.includes('..') ? undefined : await workspace.repository?.commit(parts[0]?.commit ?? '');
  return { name: typed, subject: commit?.subject ?? '', forms: [await summed(workspace, judge, parts)] };
}

async function ofAdvisory(workspace: Workspace, judge: Judge, advisory: Advisory): Promise<Question> {
  const { id, summary, commits, lacking } = advisory;
  const [head, forms] = [{ name: id, subject: summary, advisory }, await formsOf(workspace, judge, commits)];
  const lacks = `this clone lacks ${sample(lacking.map(short), 3)}. Run: git fetch --all --tags`;
  if (forms.length > 0) return { ...head, forms, notChecked: lacking.length > 0 ? lacks : undefined };
  const why = commits.length > 0 ? 'its commits change no text' : 'the record names no commit as its fix';
  return { ...head, notChecked: lacking.length > 0 ? lacks : why };
}
