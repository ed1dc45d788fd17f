// One fix in one tree, as `contains` and `backports` give it.
import type { Outcome } from '../base/outcome.js';
import type { Fix } from '../fixes/fix.js';
import { type Decision, type HunkVerdict, isPlain, isUnfixed, type Located, worstOf } from '../match/decide.js';
import { isSameBelow, namesakes, wordsShared } from '../match/find/candidates.js';
import { type Copies, locate } from '../match/find/in-tree.js';
import type { Judge } from '../match/judge.js';
import { livePlaces, presence } from '../match/marker/presence.js';
import { type ShownHunk, shownHunks } from '../match/shown.js';
import { HALF, TRACES } from '../match/thresholds.js';
import { lineAt } from '../source/lines.js';
import { Source } from '../source/source.js';
import type { FileSet } from '../workspace/file-set.js';
import type { Affected, Facts, Verdict } from './affected.js';
import type { Question } from './questions.js';

export interface Containment extends Affected {
  fix: string;
  /** The commit's subject, or the entry's or the advisory's description. Empty for a range or a patch file. */
  subject: string;
  target: string;
  /** The author's date of the target's commit. Null for a folder or an archive. */
  date: string | null;
  verdict: Verdict;
  /** The commit that brought the bug in. Null where it is not known, or was not worked out. */
  introduced: string | null;
  /** Set where that was worked out from the lines of the fix. The bug may be older or younger. */
  estimated?: true;
  /** The fix's commit, or its backport, if that leads to the target. Null also where it was not worked out. */
  fixedBy: string | null;
  /** One for each hunk and copy, in the target. With `no-code`, the file and the line are the fix's own. */
  hunks: { file: string; line: number; verdict: HunkVerdict }[];
  /** The lines behind the hunks that are absent. */
  unfixed: ShownHunk[];
}

export type Answer = Pick<Containment, 'verdict' | 'hunks' | 'unfixed'> &
  Pick<Facts, 'hasWordsOfFix' | 'isPlain' | 'isEarlierForm'>;

/** Of a fix's forms, that speaks which the target is nearest to. */
const NEAREST_FIRST: Verdict[] = ['present', 'absent', 'partial', 'rewritten', 'no-code'];

export async function answerTo(judge: Judge, question: Question, files: FileSet, copies: Copies): Promise<Answer> {
  let answer = await byOwnForm(judge, question, files, copies);
  if (answer.verdict === 'present') return answer;
  const past = [];
  for (const form of question.earlier ?? []) past.push({ form, own: await byOwnForm(judge, form, files, copies) });
  const lacking = [{ form: question, own: answer }, ...past].filter(
    ({ form, own }) => form.forms && isUnfixed(own.verdict),
  );
  for (const { form, own } of past) {
    // Where a patch finds its unfixed code, a marker was too weak, and another commit was not enough.
    if (lacking.some((one) => form.marked || one.form.registered !== form.registered)) continue;
    // One that is missing shows no unfixed code, so it does not overrule a rewrite.
    const isTelling = !form.marked || own.verdict === 'present' || answer.verdict === 'no-code';
    if (isTelling && NEAREST_FIRST.indexOf(own.verdict) < NEAREST_FIRST.indexOf(answer.verdict))
      answer = { ...own, isEarlierForm: true };
  }
  return answer;
}

async function byOwnForm(judge: Judge, question: Question, files: FileSet, copies: Copies): Promise<Answer> {
  if (question.marked) return byMarker(judge, question.marked, files);
  const decision = await decisionOn(judge, question, files, copies);
  const { verdict = 'not-checked', located = [] } = decision ?? {};
  const absent = located.filter(({ verdict }) => verdict === 'absent');
  return {
    verdict,
    hunks: located.map(({ path, line, hunk, verdict }) => ({ file: path, line: line ?? hunk.line, verdict })),
    unfixed: await shownHunks(judge, files, absent),
    isPlain: decision !== undefined && isPlain(decision),
    hasWordsOfFix: verdict === 'rewritten' && (await hasWordsOf(judge, files, located)),
  };
}

/** At its places, or anywhere in their files for the words that were new to those. */
async function hasWordsOf(judge: Judge, files: FileSet, located: Located[]): Promise<boolean> {
  const shares: number[] = [];
  for (const { hunk, path, evidence } of located.filter((one) => one.evidence?.fixed.hasWords)) {
    const text = (await judge.text(files, path))?.text ?? '';
    const novel = [...new Set(hunk.added.match(/\w{4,}/g))].filter((word) => !hunk.origin[1].file.text.includes(word));
    shares.push(
      Math.max(evidence?.fixed.words ?? 0, novel.filter((word) => text.includes(word)).length / (novel.length || 1)),
    );
  }
  return shares.filter((share) => share > HALF).length > shares.length * TRACES;
}

/** Undefined for a fix that has no form. */
export async function decisionOn(judge: Judge, { forms = [] }: Question, files: FileSet, copies: Copies) {
  const decisions: Decision[] = [];
  for (const form of forms) {
    const parts: Decision[] = [];
    for (const { patch } of form) parts.push(await locate(judge, patch, files, copies));
    decisions.push(sumOf(parts.filter(({ located }) => located.length > 0)));
  }
  return decisions.sort((a, b) => NEAREST_FIRST.indexOf(a.verdict) - NEAREST_FIRST.indexOf(b.verdict))[0];
}

/** Every part must be there. */
function sumOf(parts: Decision[]): Decision {
  const verdicts = new Set(parts.map(({ verdict }) => verdict));
  const [only = 'no-code'] = verdicts;
  const isMixed = verdicts.has('partial') || (verdicts.has('absent') && verdicts.has('present'));
  return {
    verdict: verdicts.size < 2 ? only : isMixed ? 'partial' : verdicts.has('absent') ? 'absent' : 'rewritten',
    located: parts.flatMap(({ located }) => located),
  };
}

/** The file that is nearest to `path`, and the namesakes that are much like it. Every package has an `index.js`. */
async function copiesOf(judge: Judge, files: FileSet, path: string): Promise<string[]> {
  const paths = (await namesakes(files, path)).filter((one) => isSameBelow(one, path));
  if (paths.length < 2) return paths;
  const distances = paths.map((one) => Math.abs(one.split('/').length - path.split('/').length));
  const least = Math.min(...distances);
  const nearest = paths.filter((_, index) => distances[index] === least);
  const copies: string[] = [];
  for (const one of paths) {
    const shares = nearest.map(
      async (own) => (await wordsShared(judge, files, [own, one])) + (await wordsShared(judge, files, [one, own])),
    );
    if ((await Promise.all(shares)).some((both) => both / 2 >= HALF)) copies.push(one);
  }
  return copies;
}

async function byMarker(judge: Judge, fix: Fix, files: FileSet): Promise<Answer> {
  const hunks: Answer['hunks'] = [];
  for (const file of await copiesOf(judge, files, fix.file)) {
    const text = await judge.text(files, file);
    if (!text) continue;
    const [{ present }, place] = await Source.ask(
      text,
      (source) => [presence(fix, source), livePlaces(fix, source).next().value] as const,
    );
    hunks.push({ file, line: place ? lineAt(text.text, place.start) + 1 : 1, verdict: present ? 'present' : 'absent' });
  }
  const lines = { found: fix.absent?.split('\n') ?? [], fixed: fix.marker?.split('\n') ?? [] };
  return {
    verdict: worstOf(hunks),
    hasWordsOfFix: false,
    isPlain: true,
    hunks: hunks.length > 0 ? hunks : [{ file: fix.file, line: 1, verdict: 'no-code' }],
    unfixed: hunks.filter(({ verdict }) => verdict === 'absent').map(({ file, line }) => ({ file, line, ...lines })),
  };
}

/** A failure outranks "cannot tell". */
export function outcomeOf(results: Containment[]): Outcome['outcome'] {
  if (results.some(({ affected }) => affected)) return 'failed';
  return results.some(({ affected }) => affected === null) ? 'not-run' : 'passed';
}
