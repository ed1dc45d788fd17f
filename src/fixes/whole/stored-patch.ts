// A stored patch, as the verdict takes it.

import { visibleFiles } from '../../git/visible-files.js';
import type { Patch } from '../../match/cut/patch.js';
import { originOf } from '../../match/find/look-alikes.js';
import { commitFiles, type FileSet, listedFiles } from '../../workspace/file-set.js';
import type { Tree } from '../../workspace/tree.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { StoredHunk } from './store.js';

export function asPatch(hunks: StoredHunk[]): Patch {
  return {
    hunks: hunks.map((hunk) => ({ ...hunk, origin: originOf(hunk) })),
    isLookAlike: async ({ lookAlikes = [] }: StoredHunk, path) =>
      lookAlikes.some((other) => `/${path}`.endsWith(`/${other}`)),
  };
}

/** A fix's own files are read as a marker's are: through links, submodules and a sparse checkout. */
export function filesOf({ root, repository }: Workspace, tree: Tree): FileSet {
  const paths = async () =>
    repository && tree.commit
      ? [...(await commitFiles(repository, tree.commit).list()).keys()]
      : visibleFiles(root, repository);
  return listedFiles(paths, (path) => tree.read(path));
}
