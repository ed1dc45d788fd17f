// Asks the verdict whether a step takes back the hunks that leads point to.
import { mapPooled } from '../../base/collections.js';
import { memoized, once } from '../../base/memo.js';
import { CONTEXT } from '../../git/patches.js';
import type { Repository } from '../../git/repository.js';
import { isData } from '../../source/role.js';
import { readBlob } from '../../workspace/change.js';
import { codeOf } from '../code/code.js';
import type { Hunk } from '../cut/hunk.js';
import { isMinor, majorOf, withoutMinor } from '../cut/minor.js';
import { changedFilesOf } from '../cut/of-commits.js';
import { FILES_AT_ONCE, hunksIn } from '../cut/patch.js';
import { decide, type Finding, type Located, looksOf, type Sighting, shareOf } from '../decide.js';
import { sightingsOf } from '../find/in-tree.js';
import { findIn, Judge } from '../judge.js';
import { shownHunks } from '../shown.js';
import { type Edit, keyOf } from './edits.js';
import { hasCopy } from './exact.js';
import type { Lead } from './leads.js';
import type { Work } from './line-index.js';
import { isGuard, reversedBy, sizeOf } from './reversal.js';
import { type Spot, shownOf, traceOf } from './spot.js';
import type { StepFile, StepFiles } from './step.js';

/** One work of a commit, the file that has its code before the step, and what points to a loss there. */
export interface Suspect {
  work: Work;
  file: StepFile;
  leads: Lead[];
}

export class HunkJudge {
  readonly #judge = new Judge();
  readonly #repository: Repository;
  readonly #isSource: (path: string) => boolean;

  constructor(repository: Repository, isSource: (path: string) => boolean) {
    [this.#repository, this.#isSource] = [repository, isSource];
  }

  textOf({ path, after }: StepFile) {
    return this.#judge.texts.of(after, path, () => readBlob(this.#repository, after));
  }

  /** `all` are of one commit. A hunk that the step has not touched stands as it did, and is not looked for. */
  async spotsOf(step: StepFiles, all: Suspect[]): Promise<Omit<Spot, 'share'>[]> {
    const [judge, { before, after }] = [this.#judge, step.sides()];
    const seeming = new Map((await mapPooled(all, FILES_AT_ONCE, (one) => this.#seemingLost(one))).flat());
    if (seeming.size === 0) return [];
    const byName = new Map(all.toSorted((a, b) => a.leads.length - b.leads.length).map((one) => [one.work.path, one]));
    const [held, kept] = [new Map<Hunk, { hunk: Hunk; earlier: Finding }>(), [] as Sighting[]];
    for (const hunk of await this.#hunksOf(all[0]?.work.commit ?? '', byName)) {
      const { file } = byName.get(hunk.file) as Suspect;
      const { isGone = () => false, isCome = () => false } = file.edits ?? {};
      const isTouched =
        seeming.has(labelOf(hunk)) || keysOf(hunk.added || hunk.removed).some(hunk.added ? isGone : isCome);
      const earlier = isTouched ? await judge.inFile(hunk, before, file.patch.oldPath) : undefined;
      if (!earlier) kept.push({ hunk, path: file.path, isKept: true });
      else if (looksOf(earlier) === 'present')
        held.set(file.path === hunk.file ? hunk : { ...hunk, file: file.path }, { hunk, earlier });
    }
    const isLookAlike = async (hunk: Hunk, path: string) => {
      const [was, is] = [await judge.inFile(hunk, before, path), await judge.inFile(hunk, after, path)];
      return looksOf(was) === looksOf(is) && shareOf(was) >= shareOf(is);
    };
    const patch = { hunks: [...held.keys()], isLookAlike };
    const sightings = await sightingsOf({ judge, patch, files: after, copies: 'none' });
    const { located } = decide([
      ...sightings.map((one) => ({ ...one, earlier: held.get(one.hunk)?.earlier })),
      ...kept,
    ]);
    const lost: Located[] = [];
    for (const one of located.filter(({ verdict }) => verdict === 'absent')) {
      const { hunk, path, line = 1, isShelved } = one;
      const { isGone } = step.files.find((file) => file.path === path)?.edits ?? {};
      const isTakenOut = hunk.removed === '' && !isShelved && isGone && keysOf(hunk.added).some(isGone);
      const text = isTakenOut && (await judge.text(after, path))?.text;
      if (!text || !hasCopy(hunk.added.match(/.*\w.*/g) ?? [], line, text)) lost.push(one);
    }
    const shown = await shownHunks(judge, after, lost);
    return lost.flatMap((one, at) => {
      const hunk = held.get(one.hunk)?.hunk ?? one.hunk;
      const spot = spotOf(step, byName.get(hunk.file) as Suspect, one, seeming.get(labelOf(hunk)));
      return spot ? { ...spot, shown: shown[at] ?? spot.shown } : [];
    });
  }

  /** Those of the hunks that the leads point to that look lost by themselves. Mostly none does, and the rest is spared. */
  async #seemingLost({ work: { commit, path }, file, leads }: Suspect): Promise<[string, Lead][]> {
    if (leads.length === 0) return [];
    const [all = [], text] = await Promise.all([
      this.#cut(commit).then((files) => files.get(path)?.()),
      this.textOf(file),
    ]);
    const lost: [string, Lead][] = [];
    for (const hunk of all) {
      const last = codeOf(hunk.origin[0].file).lineAt(hunk.origin[0].end);
      const near = leads.filter(({ mark }) => mark.first <= last + CONTEXT && hunk.line <= mark.last + CONTEXT);
      const keys = new Set(near.length > 0 ? keysOf(`${hunk.removed}\n${hunk.added}`) : []);
      const own = near.find(({ mark }) => mark.added.concat(mark.removed).some((key) => keys.has(key)));
      // One very long line may have any number of hunks.
      const lead = own ?? (hunk.added.includes('\n') || hunk.removed.includes('\n') ? near[0] : undefined);
      if (!lead) continue;
      const isElsewhere = near.some(({ kind }) => kind === 'taken' || kind === 'disabled');
      if (isElsewhere || looksOf(await findIn(hunk, text, { isRunning: true })) === 'absent')
        lost.push([labelOf(hunk), lead]);
    }
    return lost;
  }

  /** The hunks of each of a commit's files, cut when they are asked for. */
  readonly #cut = memoized(16, async (commit) => {
    const changed = await this.#repository.changedFiles((await this.#repository.commit(commit)).parents[0], commit);
    const files = changedFilesOf(this.#repository, this.#judge, changed).filter(({ deleted }) => !deleted);
    return new Map(files.map((file) => [file.path, once(() => hunksIn(file, false))]));
  });

  /** Where some of the files are source, the hunks of tests and docs do not weigh with theirs. */
  async #hunksOf(commit: string, asked: Map<string, Suspect>): Promise<Hunk[]> {
    const files = [...(await this.#cut(commit))];
    const counts = (path: string) => this.#isSource(path) || (asked.get(path)?.leads.length ?? 0) > 0;
    const chosen = files.filter(([path]) => asked.has(path) && counts(path));
    const hunks = (await mapPooled(chosen, FILES_AT_ONCE, ([, cut]) => cut())).flat();
    const hasMore = files.some(([path]) => !asked.has(path) && !isData(path) && this.#isSource(path));
    return hasMore ? majorOf(hunks) : withoutMinor(hunks);
  }
}

function spotOf(step: StepFiles, { work, file, leads }: Suspect, located: Located, lead?: Lead) {
  const { hunk, path, line = 0, isShelved } = located;
  const here = step.files.findLast((one) => one.path === path && one.after) ?? file;
  const edits = here.edits?.edits ?? [];
  const distance = ({ raw }: Edit) => Math.max(raw.line - line, line - raw.line - raw.added.length, 0);
  const edit = lead && edits.includes(lead.edit) ? lead.edit : edits.toSorted((a, b) => distance(a) - distance(b))[0];
  if (!edit) return undefined;
  const [lost, back] = [keysOf(hunk.added), keysOf(hunk.removed)];
  const { isGone = () => false } = file.edits ?? {};
  const [went, came] = [lost.filter(isGone), back.filter((key) => here.edits?.isCome(key))];
  return {
    work,
    fate: 'undone' as const,
    shown: shownOf(path, edit, [], []),
    lost: hunk.added,
    back: hunk.removed,
    lines: Math.max(
      lead?.kind === 'rearranged' ? sizeOf([...new Set(leads.map(({ mark }) => mark))]) : 1,
      lost.filter((key) => !back.includes(key)).length + back.filter((key) => !lost.includes(key)).length,
    ),
    beside: 0,
    isGuard: lead !== undefined && isGuard(lead.mark),
    isMinor: isMinor(hunk),
    restores: lead && !isShelved ? reversedBy(lead.mark) : undefined,
    trace: traceOf(here, edit, isShelved ? [] : went, isShelved ? [] : came),
    isJudged: true,
  };
}

/** The same for a hunk however often its commit is cut. */
const labelOf = ({ file, origin: [fixed, unfixed] }: Hunk) => `${fixed.start} ${unfixed.start} ${file}`;

/** A part of a very long line counts as one. */
const keysOf = (text: string) =>
  (text.includes('\n') ? text.split('\n') : text.split(/(?<=[;{},]|\. )/).concat(text))
    .map((line) => keyOf(line))
    .filter(Boolean);
