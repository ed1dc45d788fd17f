// From a commit to the entry and the patch that guard it from today on.

import { WitnessError } from '../../../ledger/errors.js';
import type { Commit } from '../../git/objects.js';
import type { Hunk } from '../../match/cut/hunk.js';
import { parentOf, patchBetween } from '../../match/cut/of-commits.js';
import { standingOf } from '../../match/cut/patch.js';
import { sealed } from '../../match/cut/sealed.js';
import { type Located, looksOf, shareOf } from '../../match/decide.js';
import { byContent, namesakes } from '../../match/find/candidates.js';
import { isInert } from '../../match/find/in-file.js';
import { locate, wantedFor } from '../../match/find/in-tree.js';
import { furtherOf } from '../../match/find/look-alikes.js';
import { findIn, Judge } from '../../match/judge.js';
import { NAMESAKE_SHARE } from '../../match/thresholds.js';
import { Source } from '../../source/source.js';
import { attempt } from '../../workspace/committed.js';
import type { FileSet } from '../../workspace/file-set.js';
import type { Tree } from '../../workspace/tree.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { Fix } from '../fix.js';
import { formatPatch, hunksOfPatch, type NewPatch, type StoredHunk } from './store.js';
import { asPatch, filesOf } from './stored-patch.js';

export interface Captured {
  /** All but the id and the description. */
  terms: Omit<Fix, 'id' | 'desc'>;
  patch: NewPatch;
  hunks: StoredHunk[];
}

/** Makes patches of the working tree's fixes. */
export class Capture {
  readonly judge = new Judge();
  readonly files: FileSet;
  readonly workspace: Workspace;

  constructor(workspace: Workspace, tree: Tree = workspace.tree) {
    this.workspace = workspace;
    this.files = filesOf(workspace, tree);
  }

  /** Where each hunk of the commit stands today. None if it changes only comments, layout or binary files. */
  async locate(commit: Commit, suits: (hunk: Hunk) => boolean = () => true): Promise<Located[]> {
    const parent = await parentOf(this.workspace.requireRepository('--from'), commit);
    const patch = await patchBetween(this.workspace, this.judge, parent, commit.oid);
    const hunks = patch.hunks.filter((hunk) => !hunk.comment && !hunk.deletesFile && suits(hunk));
    return (await locate(this.judge, { ...patch, hunks }, this.files, 'none')).located;
  }

  /** The same, of its hunks in the project's own source. */
  inSource(commit: Commit): Promise<Located[]> {
    return this.locate(commit, ({ file }) => standingOf(file, (path) => this.workspace.kindOf(path)) === 'source');
  }

  /** As `of`, less the hunks that would not be found again as they are stored. Nobody looks at what is tracked. */
  async firmly(located: Located[], commit: string): Promise<Captured | undefined> {
    let captured = await this.of(located, commit, true);
    while (captured) {
      const [{ hunks }, patch] = [captured, asPatch(hunksOfPatch(captured.patch))];
      const found = await locate(this.judge, patch, this.files, 'none');
      const weak = new Set(
        found.located.flatMap(({ hunk, path, verdict }) => (verdict === 'present' && path === hunk.file ? [] : hunk)),
      );
      if (weak.size === 0) break;
      const firm = hunks.filter((_, at) => !weak.has(patch.hunks[at] as Hunk));
      captured = await this.#captured(firm, commit, true);
    }
    return captured;
  }

  /** Of the hunks that are present. Undefined if none is. A lean one is packed, and has look-alikes only where they would hide an undo. */
  async of(located: Located[], commit: string | undefined, isLean = false): Promise<Captured | undefined> {
    const hunks: StoredHunk[] = [];
    for (const { hunk, path, line = hunk.line } of located.filter(({ verdict }) => verdict === 'present')) {
      const { origin, isExcerpt, ...facts } = hunk;
      const inert = await Source.ask(origin[0].file, () => isInert(hunk));
      const bare = { ...facts, inert, file: path, line, lookAlikes: await this.#lookAlikesOf({ ...hunk, file: path }) };
      const further =
        isLean && (await this.#showsUndo(bare)) ? undefined : await Source.ask(origin[0].file, () => furtherOf(hunk));
      // Since the fix, its place may have come to look more like a twin than like itself. It must still be found there.
      const isFound =
        further && looksOf(await this.judge.inFile(asStored({ ...bare, ...further }), this.files, path)) === 'present';
      const stored = isFound ? { ...bare, ...further } : bare;
      const safe = await sealed(stored, hunk, await this.judge.text(this.files, path));
      // A tree that lacks the fix has not removed its strings.
      const isHere =
        safe.added === hunk.added || looksOf(await this.judge.inFile(hunk, this.files, path)) === 'present';
      hunks.push(isHere ? safe : { ...safe, added: hunk.added });
    }
    return this.#captured(hunks, commit, isLean);
  }

  async #captured(hunks: StoredHunk[], commit: string | undefined, isLean: boolean): Promise<Captured | undefined> {
    const sizes = new Map<string, number>();
    for (const { file, added } of hunks) sizes.set(file, (sizes.get(file) ?? 0) + added.length + 1);
    const [file] = [...sizes].sort((a, b) => b[1] - a[1])[0] ?? [];
    if (file === undefined) return undefined;
    const today = isLean ? (await this.judge.text(this.files, file))?.text : undefined;
    const [marker] = hunks
      .flatMap((hunk) => (today && hunk.file === file ? (hunk.added.match(/[!-~][ -~]{0,79}/g) ?? []) : []))
      .sort((a, b) => b.length - a.length)
      .filter((line) => today?.includes(line));
    const patch = formatPatch(hunks, isLean ? (marker ? { file, marker } : null) : undefined);
    return { terms: { file, commit, patch: patch.digest }, patch, hunks };
  }

  /** Whether it is found at its own place, and would not be found once that has the unfixed code again. */
  async #showsUndo(stored: StoredHunk): Promise<boolean> {
    const [hunk, today] = [asStored(stored), await this.judge.text(this.files, stored.file)];
    const finding = await this.judge.inFile(hunk, this.files, hunk.file);
    if (!today || !finding.span || finding.line !== hunk.line || looksOf(finding) !== 'present') return false;
    const { start, end } = finding.span;
    const text = `${today.text.slice(0, start)} ${hunk.removed.trim()} ${today.text.slice(end)}`;
    return looksOf(await findIn(hunk, { ...today, text })) !== 'present';
  }

  async #lookAlikesOf(hunk: Hunk): Promise<string[] | undefined> {
    const { judge, files } = this;
    const wanted = wantedFor(hunk, () => true);
    const candidates = new Set([...(await namesakes(files, hunk.file)), ...(await byContent(judge, files, wanted))]);
    candidates.delete(hunk.file);
    const found: string[] = [];
    for (const path of candidates) {
      const finding = await attempt(() => judge.inFile(hunk, files, path));
      if (!(finding instanceof WitnessError) && (finding.isAlone || shareOf(finding) >= NAMESAKE_SHARE))
        found.push(path);
    }
    return found.length > 0 ? found.sort() : undefined;
  }
}

const asStored = (hunk: StoredHunk) => asPatch([hunk]).hunks[0] as Hunk;
