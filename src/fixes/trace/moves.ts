import { mapPooled } from '../../base/collections.js';
import { memoized, once } from '../../base/memo.js';
import { CommitGraph } from '../../git/graph.js';
import { type Change, otherName, type Side } from '../../git/renames.js';
import type { FileChange, Repository } from '../../git/repository.js';
import { familyOf, languageOf } from '../../source/languages.js';
import { isData } from '../../source/role.js';
import { Source } from '../../source/source.js';
import { type SourceText, textIfReadable } from '../../source/text.js';
import { committedChange, uncommittedChange } from '../../workspace/change.js';
import { attempt } from '../../workspace/committed.js';
import { type FileKind, isReport } from '../../workspace/file-kinds.js';
import { CommitTree, readIfReadable, type Tree } from '../../workspace/tree.js';
import type { Workspace } from '../../workspace/workspace.js';
import { type Expected, lookAt } from '../examine.js';
import type { Fix } from '../fix.js';
import type { Inspection } from '../inspect.js';
import { holdsIn, livePlaces } from '../presence.js';
import { blockThatLeft, isSnapshotOf } from './copies.js';
import { CulpritSearch } from './culprit.js';
import { canTakeOver, destinations } from './destinations.js';
import type { Loss } from './loss.js';

const SEARCHES_AT_ONCE = 64;
/** How many commits may lie between the copy and the trim that make a split. */
const LONGEST_SPLIT = 20;

export interface Hints {
  expected: Expected;
  /** Where the manifest says that a fix had moved to. It stands in for history that a shallow clone lacks. */
  lastSeenIn(fix: Fix): string | undefined;
}

/** Completes the inspections of fixes that are not in their files: with the place each has moved to, or how it was lost. */
export async function trace(workspace: Workspace, tree: Tree, inspections: Inspection[], hints: Hints): Promise<void> {
  const { repository } = workspace;
  const tip = tree.commit ?? (await repository?.head());
  if (!repository || !tip) {
    for (const inspection of inspections) inspection.loss = { kind: repository ? 'never' : 'no-repository' };
    return;
  }
  // History follows the file that a symlink leads to, not the link.
  const pathOf = async ({ fix }: Inspection) => {
    const found = await attempt(() => new CommitTree(repository, tip).find(fix.file)).catch(() => undefined);
    return found && 'blob' in found && found.repository === repository ? found.path : fix.file;
  };
  const [graph, paths] = await Promise.all([
    CommitGraph.of(repository, tip),
    mapPooled(inspections, SEARCHES_AT_ONCE, pathOf),
  ]);
  const search = new CulpritSearch(repository, graph, paths);
  const tracer = new Tracer(workspace, repository, tree, tip, search, hints);
  try {
    await mapPooled([...inspections.entries()], SEARCHES_AT_ONCE, ([index, inspection]) =>
      tracer.follow(inspection, paths[index] ?? inspection.fix.file),
    );
  } finally {
    await search.close();
  }
}

/** A change whose files are read once for all the fixes that it moves. */
interface Step extends Change {
  parent: string;
  text(file: FileChange, side: Side): Promise<SourceText | undefined>;
}

function stepOf(change: Change, parent: string, search: CulpritSearch): Step {
  const byPath = new Map(change.files.map((file) => [file.path, file]));
  const textOn = (side: Side) =>
    memoized(SEARCHES_AT_ONCE, async (path) => {
      const file = byPath.get(path);
      const text =
        side === 'before' && file?.before
          ? await search.textOf(file.before, path)
          : file && textIfReadable(path, await change.read(file, side));
      return text && !isReport(text.text) ? text : undefined;
    });
  const texts = { before: textOn('before'), after: textOn('after') };
  return { ...change, parent, text: ({ path }, side) => texts[side](path) };
}

/** A program's code in a page's text, or in another language, is a quotation: a saved report has the marker too. */
function isOnlyQuoted(fix: Fix, source: Source, from: string): boolean {
  const home = languageOf(from, '');
  if (!home || !source.language || isData(from)) return false;
  const own = [home, ...Object.values(home.embeds ?? {})].map(familyOf);
  if (own.includes(familyOf(source.language))) return false;
  return ![...livePlaces(fix, source)].some(({ start }) => own.includes(familyOf(source.languageAt(start))));
}

class Tracer {
  readonly #workspace: Workspace;
  readonly #tree: Tree;
  readonly #search: CulpritSearch;
  readonly #hints: Hints;
  readonly #uncommitted: () => Promise<Step>;
  /** Keyed by `<parent> <commit>`. */
  readonly #committed: (step: string) => Promise<Step>;

  constructor(
    workspace: Workspace,
    repository: Repository,
    tree: Tree,
    tip: string,
    search: CulpritSearch,
    hints: Hints,
  ) {
    this.#workspace = workspace;
    this.#tree = tree;
    this.#search = search;
    this.#hints = hints;
    this.#uncommitted = once(() =>
      uncommittedChange(repository, tip, tree).then((change) => stepOf(change, tip, search)),
    );
    this.#committed = memoized(64, async (step) => {
      const [parent = '', commit = ''] = step.split(' ');
      return stepOf(await committedChange(repository, parent, commit), parent, search);
    });
  }

  async follow(inspection: Inspection, start: string): Promise<void> {
    const visited = new Set([start]);
    for (const path of visited) {
      const loss = await this.#search.find(inspection.fix, path);
      inspection.loss = loss.kind === 'never' ? (inspection.loss ?? loss) : loss;
      const next = await this.#nextPlace(inspection, path, loss);
      if (inspection.verdict.state === 'regressed' && inspection.verdict.reason === 'came-back') {
        // No move makes up for the text that is back, and a commit that only moved the marker is not to blame for it.
        if (next !== undefined)
          inspection.loss = await this.#search.find({ ...inspection.fix, marker: undefined }, path);
        return;
      }
      if (next === undefined && (await this.#wentWithItsFile(inspection, path))) {
        inspection.verdict = { state: 'present', relaid: false, hash: { sha256: '', matches: false } };
        inspection.loss = undefined;
      }
      if (next === undefined || visited.has(next)) return;

      const verdict = await (await lookAt(this.#tree, next, this.#hints.expected))(inspection.fix);
      Object.assign(inspection, { verdict, movedTo: next });
      if (verdict.state === 'present' || verdict.state === 'unreadable') {
        inspection.loss = undefined;
        return;
      }
      visited.add(next);
    }
  }

  /** Text that must stay out is out once its file is deleted, unless the same change has put it into another. */
  async #wentWithItsFile({ fix, verdict }: Inspection, path: string): Promise<boolean> {
    if (fix.marker !== undefined || verdict.state !== 'missing') return false;
    const change = await this.#changeOf(await this.#search.find({}, path));
    const isIn = async (file: FileChange, side: Side) => {
      const text = await change?.text(file, side);
      return text !== undefined && !(await holdsIn(fix, text));
    };
    const moved = { from: path, accepts: (kind: FileKind) => kind === 'source', isIn };
    return (
      change !== undefined && (await destinations(change, (other) => this.#workspace.kindOf(other), moved)).length === 0
    );
  }

  async #nextPlace(inspection: Inspection, path: string, loss: Loss): Promise<string | undefined> {
    const change = await this.#changeOf(loss);
    const moved = change && (await this.#markerMovedTo(inspection, path, change));
    const renamed = !moved && inspection.verdict.state === 'missing' ? await this.#fileRenamedTo(path) : undefined;
    return (
      moved ?? renamed ?? (loss.kind === 'shallow' && !change ? this.#hints.lastSeenIn(inspection.fix) : undefined)
    );
  }

  /** The one source file that the change put the marker into or, as the second half of a split, left it to. */
  async #markerMovedTo(inspection: Inspection, from: string, change: Step): Promise<string | undefined> {
    if (inspection.fix.marker === undefined) return undefined;
    const own = change.files.find(({ path }) => path === from);
    const [before, after] = own ? [await change.text(own, 'before'), await change.text(own, 'after')] : [];
    // What was code here must be code there.
    const strict =
      inspection.fix.strict || (await holdsIn({ ...inspection.fix, absent: undefined, strict: true }, before));
    const pattern = { ...inspection.fix, absent: undefined, strict };
    const gainers = (step: Step, suits: (text: SourceText) => boolean) =>
      destinations(step, (path) => this.#workspace.kindOf(path), {
        from,
        accepts: (kind) => kind === 'source',
        async isIn(file, side) {
          const text = await step.text(file, side);
          if (!text || !(await holdsIn(pattern, text))) return false;
          return (
            !(await Source.ask(text, (source) => isOnlyQuoted(pattern, source, from))) &&
            (side === 'before' || suits(text))
          );
        },
      });

    let places = await gainers(change, (text) => !before || !isSnapshotOf(before, after, text));
    const hasBlock = places.length === 0 && before && (await blockThatLeft(pattern, before, after));
    if (hasBlock) places = await gainers(await this.#leadUpTo(change.parent, pattern, from), hasBlock);
    if (places.length === 1) inspection.fix = { ...inspection.fix, strict };
    return places.length === 1 ? places[0] : undefined;
  }

  /** The last few commits up to `end` as one change, as far back as `path` had the marker. */
  async #leadUpTo(end: string, pattern: Fix, path: string): Promise<Step> {
    const repository = this.#workspace.requireRepository('a move');
    let start = end;
    for (let steps = 0; steps < LONGEST_SPLIT && !repository.boundary().has(start); steps++) {
      const [parent] = (await repository.commit(start)).parents;
      const bytes = parent === undefined ? undefined : await readIfReadable(new CommitTree(repository, parent), path);
      if (parent === undefined || !(await holdsIn(pattern, textIfReadable(path, bytes)))) break;
      start = parent;
    }
    return this.#committed(`${start} ${end}`);
  }

  /** Serves fixes that have no marker to follow, and those lost before the rename. */
  async #fileRenamedTo(path: string): Promise<string | undefined> {
    const change = await this.#changeOf(await this.#search.find({}, path));
    const renamed = change && (await otherName(change, path, 'after'));
    if (!change || !renamed) return undefined;
    if (!['source', this.#workspace.kindOf(path)].includes(this.#workspace.kindOf(renamed.path))) return undefined;
    if (!canTakeOver(path, renamed.path, (await change.text(renamed, 'after'))?.text)) return undefined;
    // A look-alike that the same change renames is not this file.
    return (await otherName(change, renamed.path, 'before'))?.path === path ? renamed.path : undefined;
  }

  async #changeOf(loss: Loss): Promise<Step | undefined> {
    if (loss.kind === 'uncommitted') return this.#tree.commit === undefined ? this.#uncommitted() : undefined;
    if (loss.kind === 'commit') return this.#committed(`${loss.parent} ${loss.commit.oid}`);
    return loss.kind === 'shallow' && loss.across
      ? this.#committed(`${loss.across.parent} ${loss.across.commit}`)
      : undefined;
  }
}
