// One fix in one tree, as `contains` and `backports` give it.
import type { Outcome } from '../base/outcome.js';
import type { Fix } from '../fixes/fix.js';
import { type HunkVerdict, isUnfixed, type PatchVerdict, worstOf } from '../match/decide.js';
import { isSameBelow, namesakes, wordsShared } from '../match/find/candidates.js';
import { type Copies, locate } from '../match/find/in-tree.js';
import type { Judge } from '../match/judge.js';
import { livePlaces, presence } from '../match/marker/presence.js';
import { type ShownHunk, shownHunks } from '../match/shown.js';
import { HALF } from '../match/thresholds.js';
import { lineAt } from '../source/lines.js';
import { Source } from '../source/source.js';
import type { FileSet } from '../workspace/file-set.js';
import type { Question } from './questions.js';

export interface Containment {
  fix: string;
  /** The commit's subject, or the entry's description. Empty for a range or a patch file. */
  subject: string;
  target: string;
  /** The author's date of the target's commit. Null for a folder or an archive. */
  date: string | null;
  verdict: PatchVerdict;
  /** One for each hunk and copy, in the target. With `no-code`, the file and the line are the fix's own. */
  hunks: { file: string; line: number; verdict: HunkVerdict }[];
  /** The lines behind the hunks that are absent. */
  unfixed: ShownHunk[];
}

type Answer = Pick<Containment, 'verdict' | 'hunks' | 'unfixed'>;

export async function answerTo(judge: Judge, question: Question, files: FileSet, copies: Copies): Promise<Answer> {
  if ('marked' in question) return byMarker(judge, question.marked, files);
  const { verdict, located } = await locate(judge, question.patch, files, copies);
  return {
    verdict,
    hunks: located.map(({ path, line, hunk, verdict }) => ({ file: path, line: line ?? hunk.line, verdict })),
    unfixed: await shownHunks(
      judge,
      files,
      located.filter(({ verdict }) => verdict === 'absent'),
    ),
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
  const shown = ({ file, line }: Answer['hunks'][number]) => ({
    file,
    line,
    found: fix.absent?.split('\n') ?? [],
    fixed: fix.marker?.split('\n') ?? [],
  });
  return {
    verdict: worstOf(hunks),
    hunks: hunks.length > 0 ? hunks : [{ file: fix.file, line: 1, verdict: 'no-code' }],
    unfixed: hunks.filter(({ verdict }) => verdict === 'absent').map(shown),
  };
}

/** A failure outranks "cannot tell". */
export function outcomeOf(results: Containment[]): Outcome['outcome'] {
  if (results.some(({ verdict }) => isUnfixed(verdict))) return 'failed';
  return results.some(({ verdict }) => verdict === 'rewritten') ? 'not-run' : 'passed';
}
