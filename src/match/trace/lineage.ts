// Follows lines back through rewordings, renames and moves, to the commits that first wrote them. Along first parents the
// versions of a file form one line, so a line's place in each is known exactly.
import { groupBy, mapPooled } from '../../base/collections.js';
import { memoized } from '../../base/memo.js';
import { pathspecsOf } from '../../git/file-history.js';
import type { CommitGraph, GraphCommit } from '../../git/graph.js';
import { type FilePatch, type LineEdit, patches } from '../../git/patches.js';
import { runGit } from '../../git/process.js';
import { rawDiffs } from '../../git/raw-diffs.js';
import type { Repository } from '../../git/repository.js';
import { linesOf } from '../back/step.js';
import { typeOf } from '../find/candidates.js';
import { MOVED_LINE, REWORDED_LINE, TELLING_PARTS } from '../thresholds.js';

const PASSES_AT_ONCE = 4;

/** A line of some version of a file. */
export interface Thread {
  path: string;
  /** From 1. */
  line: number;
  text: string;
  /** Each commit that wrote it, the newest first, with the file and the text that it gave it. */
  writers: { commit: string; path: string; text: string }[];
  /** What commits have deleted right beside it, the newest first. */
  cuts: { commit: string; removed: string[] }[];
}

/** Words in their parts, so that a renamed name keeps some, and operators. They are sorted. */
export const partsOf = memoized(1 << 17, (line) =>
  (
    line
      .slice(0, 400)
      .replace(/\/\*.*?\*\/|\s(?:\/\/|#) .*/g, '')
      .match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[<>=!&|+*/%-]+/g) ?? []
  )
    .map((part) => part.toLowerCase())
    .sort(),
);

/** From 0 to 1. */
function likenessOf(a = '', b = ''): number {
  const [one, other] = [partsOf(a), partsOf(b)];
  if (one.length + other.length === 0) return Number(a.trim() === b.trim());
  let shared = 0;
  for (let [at, otherAt] = [0, 0]; at < one.length && otherAt < other.length; ) {
    const [part = '', otherPart = ''] = [one[at], other[otherAt]];
    if (part <= otherPart) at++;
    if (part >= otherPart) otherAt++;
    if (part === otherPart) shared++;
  }
  return (2 * shared) / (one.length + other.length);
}

/** A thread, and the commit whose version it stands in. */
export type Start = { thread: Thread; tip: string };

export class Lineage {
  readonly #repository: Repository;
  readonly #graph: CommitGraph;

  /** The graph has every commit that is asked about. */
  constructor(repository: Repository, graph: CommitGraph) {
    [this.#repository, this.#graph] = [repository, graph];
  }

  /** Fills in the writers. Lines that reach one file by several ways share a pass over it. */
  async trace(all: Start[]): Promise<void> {
    for (let starts = all; starts.length > 0; ) {
      const byLine = groupBy(starts, ({ tip }) => {
        const commit = this.#graph.get(tip) as GraphCommit;
        return this.#graph.landingOf(commit) === commit ? this.#graph.tip.oid : tip;
      });
      const passes: [Start[], GraphCommit[]][] = [];
      for (const [tip, some] of byLine) {
        const byPath = groupBy(some, ({ thread }) => thread.path);
        const lacking = [...byPath].flatMap(([path, own]) =>
          (this.#touches.get(`${tip} ${path}`)?.rank ?? Infinity) > this.#newestOf(own).rank ? own : [],
        );
        if (lacking.length > 0) await this.#learn(tip, lacking);
        for (const [path, own] of byPath) passes.push([own, this.#touches.get(`${tip} ${path}`)?.commits ?? []]);
      }
      starts = (await mapPooled(passes, PASSES_AT_ONCE, (pass) => this.#pass(...pass))).flat();
    }
  }

  /** By a line's tip and a path: the commits from some rank on that change it along first parents, the newest first. */
  readonly #touches = new Map<string, { rank: number; commits: GraphCommit[] }>();

  #newestOf(starts: Start[]): GraphCommit {
    return starts.map(({ tip }) => this.#graph.get(tip) as GraphCommit).reduce((a, b) => (b.rank < a.rank ? b : a));
  }

  async #learn(tip: string, starts: Start[]): Promise<void> {
    const [{ root }, { oid, rank }] = [this.#repository, this.#newestOf(starts)];
    const found = new Map(starts.map(({ thread }) => [thread.path, [] as GraphCommit[]]));
    const paths = pathspecsOf(found.keys());
    const listed = await runGit(root, ['--literal-pathspecs', 'rev-list', '--first-parent', oid, '--', ...paths]);
    const line = (listed.match(/\w+/g) ?? []).flatMap((one) => this.#graph.get(one) ?? []);
    const pairs = line.map(({ oid, parents: [first] }): [string, string?] => (first ? [oid, first.oid] : [oid]));
    let at = 0;
    for await (const run of found.size > 1 ? rawDiffs(root, pairs, { paths }) : [])
      for (const files of run) {
        const commit = line[at++] as GraphCommit;
        for (const { path } of files) found.get(path)?.push(commit);
      }
    for (const [path, commits] of found)
      this.#touches.set(`${tip} ${path}`, { rank, commits: found.size > 1 ? commits : line });
  }

  /** Returns the threads that go on in another file, or on the other side of a merge. */
  async #pass(starts: Start[], touches: GraphCommit[]): Promise<Start[]> {
    const { path } = (starts[0] as Start).thread;
    const rankOf = (oid: string) => this.#graph.get(oid)?.rank ?? 0;
    const newest = this.#newestOf(starts).rank;
    const commits = touches.filter(({ rank }) => rank >= newest);
    const pairs = commits.map(({ oid, parents: [first] }) => (first ? `${oid} ${first.oid}` : oid));
    const [live, further] = [new Set(starts), [] as Start[]];
    for await (const run of patches(this.#repository, pairs, { only: [path], onLacking() {} })) {
      for (const { commit, files } of run) {
        const [own, fresh] = [files.filter((file) => file.path === path), [] as Fresh[]];
        for (const start of [...live].filter(({ tip }) => rankOf(tip) <= rankOf(commit))) {
          const one = stepBack(commit, own[0]?.edits() ?? [], start.thread);
          if (!one || takeToSource(one, own)) continue;
          live.delete(start);
          fresh.push(one);
        }
        if (fresh.length > 0) further.push(...(await this.#beyond(commit, path, fresh)));
      }
      if (live.size === 0) break;
    }
    return further;
  }

  /** Where the lines have come from: the other side of a merge, or another file that the commit took them from. */
  async #beyond(commit: string, path: string, all: Fresh[]): Promise<Start[]> {
    const repository = this.#repository;
    const [parent, merged] = this.#graph.get(commit)?.parents.map(({ oid }) => oid) ?? [];
    if (!parent) return [];
    const theirs = merged && (await linesOf(repository, await repository.blobAt(merged, path), path));
    const carried = all.flatMap((fresh) => {
      const best = theirs && bestOf(fresh, theirs);
      return merged && best && best.own === 1
        ? { thread: Object.assign(fresh.thread, { line: best.at + 1 }), tip: merged }
        : [];
    });
    const rest = all.filter(({ thread }) => !carried.some((one) => one.thread === thread));
    const changed = rest.length > 0 ? await repository.changedFiles(parent, commit) : [];
    const others = changed.flatMap((one) =>
      one.before && one.path !== path && typeOf(one.path) === typeOf(path) ? one.path : [],
    );
    const files: FilePatch[] = [];
    for await (const run of patches(repository, others.length > 0 ? [`${commit} ${parent}`] : [], {
      only: pathspecsOf([path, ...others]),
      onLacking() {},
    }))
      for (const file of run[0]?.files ?? []) files.push(file);
    const renamed = files.find((file) => file.path === path && file.oldPath !== path);
    const isMoved = (fresh: Fresh) => {
      if (!renamed) return takeToSource(fresh, files);
      fresh.thread.writers.pop();
      const still = stepBack(commit, renamed.edits() ?? [], fresh.thread);
      if (!still) fresh.thread.path = renamed.oldPath;
      return !still || takeToSource(still, files);
    };
    return [...carried, ...rest.filter(isMoved).map(({ thread }) => ({ thread, tip: parent }))];
  }
}

/** A line that an edit has brought, with nothing like it in its place before. */
interface Fresh {
  thread: Thread;
  edit: LineEdit;
}

/** Takes a thread to the version before these edits, unless they have brought its line. */
function stepBack(commit: string, edits: LineEdit[], thread: Thread): Fresh | undefined {
  let shift = 0;
  for (const edit of edits) {
    const { line, added, removed } = edit;
    const at = thread.line - line;
    if (at >= -1 && at <= added.length && removed.length > added.length) thread.cuts.push({ commit, removed });
    if (at < 0) continue;
    if (at >= added.length) {
      shift += removed.length - added.length;
      continue;
    }
    thread.writers.push({ commit, path: thread.path, text: thread.text });
    const best = bestOf({ thread, edit }, removed);
    if (!best || best.own < REWORDED_LINE) return { thread, edit };
    [thread.line, thread.text] = [line + shift + best.at, removed[best.at] as string];
    return undefined;
  }
  thread.line += shift;
  return undefined;
}

/** The most like it among some lines, going by its neighbours too. */
function bestOf({ thread, edit }: Fresh, lines: string[]) {
  const around = [...edit.above, ...edit.added, ...edit.below];
  const here = edit.above.length + thread.line - edit.line;
  let best: { at: number; own: number; beside: number } | undefined;
  for (const [at, text] of lines.entries()) {
    const own = likenessOf(thread.text, text);
    if (own < REWORDED_LINE) continue;
    const beside = [-2, -1, 1, 2].reduce(
      (sum, step) => sum + likenessOf(around[here + step] ?? '?', lines[at + step]) / 4,
      0,
    );
    if (!best || 2 * own + beside > 2 * best.own + best.beside) best = { at, own, beside };
  }
  return best;
}

/** Takes a thread to the place among these files that its line was taken from, if there is one. */
function takeToSource(fresh: Fresh, files: FilePatch[]): boolean {
  const { thread } = fresh;
  const isTelling = partsOf(thread.text).length >= TELLING_PARTS;
  let source: { path: string; line: number; text: string; score: number } | undefined;
  for (const { oldPath, edits } of files.filter(({ path }) => typeOf(path) === typeOf(thread.path))) {
    let shift = 0;
    for (const { line, added, removed } of edits() ?? []) {
      const { at = 0, own = 0, beside = 0 } = bestOf(fresh, removed) ?? {};
      const isSource = beside >= REWORDED_LINE || (isTelling && own >= MOVED_LINE);
      if (isSource && own + beside > (source?.score ?? 0))
        source = { path: oldPath, line: line + shift + at, text: removed[at] as string, score: own + beside };
      shift += removed.length - added.length;
    }
  }
  if (source) Object.assign(thread, { path: source.path, line: source.line, text: source.text });
  return source !== undefined;
}
