import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { byCodeUnits } from '../../ledger/canonical.js';
import { ifExists } from '../../ledger/errors.js';

interface FolderEntry {
  path: string;
  isFile: boolean;
}

/** What is in a folder at any depth, but for folders. Symlinks are not followed. What is no folder has nothing in it. */
export function entriesUnder(folder: string): FolderEntry[] {
  // Whether readdir's own `recursive` follows symlinks depends on the version of Node.
  const under = (prefix: string): FolderEntry[] =>
    (ifExists(() => readdirSync(join(folder, prefix), { withFileTypes: true })) ?? []).flatMap((entry) =>
      entry.isDirectory() ? under(`${prefix}${entry.name}/`) : { path: prefix + entry.name, isFile: entry.isFile() },
    );
  return under('').sort((a, b) => byCodeUnits(a.path, b.path));
}
