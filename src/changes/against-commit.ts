import { idsAfterFilters, type Settings, type Stored, SUBMODULE, SYMLINK } from '../git/checkout.js';
import type { Survey } from './survey.js';

/**
 * `dirty` are the paths that differ from the commit as Git would see it, were it to trust no cache. The bytes of the
 * `converted` ones differ only by a filter or by line endings.
 */
export async function deviationFrom(root: string, committed: Map<string, Stored>, { files, sparse, settings }: Survey) {
  const dirty = [...committed.keys()].filter((path) => !files.has(path) && !sparse.has(path));
  const suspects: string[] = [];
  for (const [path, state] of files) {
    const stored = committed.get(path);
    if (!stored || !sameMode(stored, state, settings)) dirty.push(path);
    else if (stored.blob !== state.blob) (isRegular(state) ? suspects : dirty).push(path);
  }
  const ids = await idsAfterFilters(root, suspects);
  const converted: string[] = [];
  for (const path of suspects) (ids.get(path) === committed.get(path)?.blob ? converted : dirty).push(path);
  return { dirty, converted };
}

export function isRegular({ mode }: Stored): boolean {
  return mode !== SYMLINK && mode !== SUBMODULE;
}

function sameMode(stored: Stored, state: Stored, { fileMode, symlinks }: Settings): boolean {
  if (stored.mode === state.mode) return true;
  return isRegular(state) && (stored.mode === SYMLINK ? !symlinks : isRegular(stored) && !fileMode);
}
