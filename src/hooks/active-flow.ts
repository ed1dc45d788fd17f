// Whether a workflow is open here. Most events come where none is, and must not pay for loading the engine.
import { readPointer } from '../agents/workflow/pointer.js';
import { locate } from '../git/location.js';
import type { Workspace } from '../workspace/workspace.js';

export function mayHaveActiveFlow(folder: string): boolean {
  const gitDir = locate(folder)?.gitDir;
  try {
    return gitDir !== undefined && readPointer(gitDir)?.closed === false;
  } catch {
    return true;
  }
}

export async function activeFlow(workspace: Workspace) {
  if (!mayHaveActiveFlow(workspace.root)) return undefined;
  const flow = (await import('../agents/workflow/flow.js')).Flow.current(workspace);
  return flow?.state.closed ? undefined : flow;
}
