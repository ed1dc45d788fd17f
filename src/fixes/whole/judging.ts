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

/** Of one fix, that are shown and traced. */
export const MOST_PLACES = 100;

/** The hunks that are undone or, if none is, rewritten or gone. */
export function openAmong(located: Located[]): Located[] {
  const having = (wanted: Located['verdict']) => located.filter(({ verdict }) => verdict === wanted);
  return having('absent').length > 0 ? having('absent') : [...having('rewritten'), ...having('no-code')];
}

export function judgingIn(workspace: Workspace, tree: Tree, shared?: Judging) {
  const { judge, files } = shared ?? { judge: new Judge(), files: filesOf(workspace, tree) };
  return {
    async judge(fix: Fix, hunks: StoredHunk[]) {
      const { verdict, located } = await locate(judge, asPatch(hunks), files, 'none');
      const open = openAmong(located);
      const first = open[0] ?? located.find(({ path, hunk }) => path !== hunk.file);
      return {
        verdict: stateOf(fix, verdict, open.length > 0),
        /** The file to point at. */
        path: first?.path ?? fix.file,
        line: open[0]?.line,
        located,
        shown: await shownHunks(judge, files, open, MOST_PLACES),
      };
    },
  };
}

function stateOf({ pin }: Fix, verdict: PatchVerdict, isChanged: boolean) {
  if (verdict === 'absent' || verdict === 'partial') return { state: 'regressed', reason: verdict } as const;
  if (!isChanged) return { state: 'present', relaid: false } as const;
  return pin ? ({ state: 'regressed', reason: 'rewritten' } as const) : ({ state: 'rewritten' } as const);
}
