import { randomBytes } from 'node:crypto';
import { userInfo } from 'node:os';
import { runGit } from '../git/process.js';
import type { Workspace } from '../workspace/workspace.js';

/** Who acts, as Git would name them in a commit. It is their own word: only a key proves it. */
export async function actorOf(workspace: Workspace): Promise<string> {
  const ident = await runGit(workspace.root, ['var', 'GIT_AUTHOR_IDENT'], { accept: [128] });
  return /^.*>/.exec(ident)?.[0] ?? userInfo().username;
}

/** Sorts by time, and is the same on no two branches. */
export function freshId(): string {
  const time = new Date().toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
  return `${time}-${randomBytes(3).toString('hex')}`;
}
