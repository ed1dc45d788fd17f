import { readdirSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { byCodeUnits } from '../../ledger/canonical.js';
import { ifExists } from '../../ledger/errors.js';

/** What is in a folder at any depth, but for folders. Symlinks are not followed. What is no folder has nothing in it. */
export function entriesUnder(folder: string): { path: string; isFile: boolean }[] {
  return (ifExists(() => readdirSync(folder, { recursive: true, withFileTypes: true })) ?? [])
    .filter((entry) => !entry.isDirectory())
    .map((entry) => ({
      path: relative(folder, join(entry.parentPath, entry.name)).split(sep).join('/'),
      isFile: entry.isFile(),
    }))
    .sort((a, b) => byCodeUnits(a.path, b.path));
}
