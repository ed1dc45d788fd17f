// From a commit to the entry and the patch that guard it from today on.

import { WitnessError } from '../../../ledger/errors.js';
import type { Commit } from '../../git/objects.js';
import type { Hunk } from '../../match/cut/hunk.js';
import { parentOf, patchBetween } from '../../match/cut/of-commits.js';
import { type Located, looksOf, shareOf } from '../../match/decide.js';
import { byContent, namesakes } from '../../match/find/candidates.js';
import { isInert } from '../../match/find/in-file.js';
import { locate, wantedFor } from '../../match/find/in-tree.js';
import { furtherOf } from '../../match/find/look-alikes.js';
import { Judge } from '../../match/judge.js';
import { NAMESAKE_SHARE } from '../../match/thresholds.js';
import { Source } from '../../source/source.js';
import { attempt } from '../../workspace/committed.js';
import type { FileSet } from '../../workspace/file-set.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { Fix } from '../fix.js';
import { formatPatch, type NewPatch, type StoredHunk } from './store.js';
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
  readonly #workspace: Workspace;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.files = filesOf(workspace, workspace.tree);
  }

  /** Where each hunk of the commit stands today. None if it changes only comments, layout or binary files. */
  async locate(commit: Commit, suits: (hunk: Hunk) => boolean = () => true): Promise<Located[]> {
    const parent = await parentOf(this.#workspace.requireRepository('--from'), commit);
    const patch = await patchBetween(this.#workspace, this.judge, parent, commit.oid);
    const hunks = patch.hunks.filter((hunk) => !hunk.comment && !hunk.deletesFile && suits(hunk));
    return (await locate(this.judge, { ...patch, hunks }, this.files, 'none')).located;
  }

  /** Of the hunks that are present. Undefined if none is. */
  async of(
    located: Pick<Located, 'hunk' | 'path' | 'line' | 'verdict'>[],
    commit: string | undefined,
  ): Promise<Captured | undefined> {
    const [hunks, sizes] = [[] as StoredHunk[], new Map<string, number>()];
    for (const { hunk, path, line = hunk.line } of located.filter(({ verdict }) => verdict === 'present')) {
      const { origin, isExcerpt, ...facts } = hunk;
      const [inert, further] = await Source.ask(origin[0].file, () => [isInert(hunk), furtherOf(hunk)] as const);
      const bare = { ...facts, inert, file: path, line, lookAlikes: await this.#lookAlikesOf({ ...hunk, file: path }) };
      // Since the fix, its place may have come to look more like a twin than like itself. It must still be found there.
      const [asStored] = asPatch([{ ...bare, ...further }]).hunks;
      const isFound = looksOf(await this.judge.inFile(asStored as Hunk, this.files, path)) === 'present';
      hunks.push(isFound ? { ...bare, ...further } : bare);
      sizes.set(path, (sizes.get(path) ?? 0) + hunk.added.length + 1);
    }
    const [file] = [...sizes].sort((a, b) => b[1] - a[1])[0] ?? [];
    const patch = formatPatch(hunks);
    return file === undefined ? undefined : { terms: { file, commit, patch: patch.digest }, patch, hunks };
  }

  async #lookAlikesOf(hunk: Hunk): Promise<string[] | undefined> {
    const { judge, files } = this;
    const candidates = new Set([
      ...(await namesakes(files, hunk.file)),
      ...(await byContent(
        judge,
        files,
        wantedFor(hunk, () => true),
      )),
    ]);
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
