import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { unignoredPaths } from './checkout.js';
import { NoGitProgram } from './process.js';
import type { Repository } from './repository.js';

/** The tracked and the unignored files, sorted. One that is tracked may have been deleted. */
export async function visibleFiles(root: string, repository: Repository | undefined): Promise<string[]> {
  if (!repository) return walk(root, '').sort();
  try {
    return await unignoredPaths(root);
  } catch (error) {
    if (!(error instanceof NoGitProgram)) throw error;
    const [paths, index] = [walk(root, ''), await repository.index()];
    const ignored = await (await repository.backend()).ignored(paths);
    return paths.filter((path) => index.has(path) || !ignored.has(path)).sort();
  }
}

function walk(root: string, folder: string): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    if (entry.name === '.git' || entry.name === 'node_modules') return [];
    return entry.isDirectory() ? walk(root, `${folder}${entry.name}/`) : [folder + entry.name];
  });
}
