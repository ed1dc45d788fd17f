// From the verdicts on a registered fix's hunks to its state. Each was present when it was registered, so one that is
// absent is a loss, and one that is anything else is a question.

import type { Located, PatchVerdict } from '../../match/decide.js';
import { locate } from '../../match/find/in-tree.js';
import { Judge } from '../../match/judge.js';
import { shownHunks } from '../../match/shown.js';
import type { FileSet } from '../../workspace/file-set.js';
import type { Tree } from '../../workspace/tree.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { Fix } from '../fix.js';
import type { StoredHunk } from './store.js';
import { asPatch, filesOf } from './stored-patch.js';

/** What has been read of a tree. */
export interface Judging {
  judge: Judge;
  files: FileSet;
}

export function judgingIn(workspace: Workspace, tree: Tree, shared?: Judging) {
  const { judge, files } = shared ?? { judge: new Judge(), files: filesOf(workspace, tree) };
  return {
    async judge(fix: Fix, hunks: StoredHunk[]) {
      const { verdict, located } = await locate(judge, asPatch(hunks), files, 'none');
      const having = (...verdicts: Located['verdict'][]) => located.filter(({ verdict }) => verdicts.includes(verdict));
      const [undone, changed] = [having('absent'), [...having('rewritten'), ...having('no-code')]];
      const open = undone.length > 0 ? undone : changed;
      const first = open[0] ?? located.find(({ path, hunk }) => path !== hunk.file);
      return {
        verdict: stateOf(fix, verdict, changed.length > 0),
        /** The file to point at. */
        path: first?.path ?? fix.file,
        line: open[0]?.line,
        located,
        shown: await shownHunks(judge, files, open),
      };
    },
  };
}

function stateOf({ pin }: Fix, verdict: PatchVerdict, isChanged: boolean) {
  if (verdict === 'absent' || verdict === 'partial') return { state: 'regressed', reason: verdict } as const;
  if (!isChanged) return { state: 'present', relaid: false } as const;
  return pin ? ({ state: 'regressed', reason: 'rewritten' } as const) : ({ state: 'rewritten' } as const);
}
