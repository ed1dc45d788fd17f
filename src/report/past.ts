import { existsSync } from 'node:fs';
import type { ProgressOption } from '../base/options.js';
import { type History, historyIn } from '../fixes/snapshot-ledger.js';
import { auditIn, type HistoryAudit } from '../history/audit.js';
import { queryHistory } from '../history/queries.js';
import { type Trends, trendsOf } from '../history/trends.js';
import type { PinOption } from '../signing/trust.js';
import type { Workspace, WorkspaceOptions } from '../workspace/workspace.js';
import { type Grid, gridOf } from './grid.js';
import { type Part, partOf } from './part.js';

/** Both are null where there is no history. */
export interface Past {
  past: Part<{ grid: Grid; trends: Omit<Trends, 'notes'> }> | null;
  audit: Part<HistoryAudit> | null;
}

/** The audit reads every line, so the heat map and the trends take their entries from it. */
export async function readPast(
  workspace: Workspace,
  options: WorkspaceOptions & PinOption & ProgressOption,
): Promise<Past> {
  const file = workspace.files().history;
  if (!file || !existsSync(file.absolute)) return { past: null, audit: null };
  let audited: History | undefined;
  const audit = await partOf(async () => {
    const { audit, ledger } = auditIn(workspace, options);
    audited = historyIn(workspace, file, ledger);
    return audit;
  });
  const views = (history: History) => ({ grid: gridOf(history), trends: trendsOf(history) });
  return { audit, past: await partOf(async () => (audited ? views(audited) : queryHistory(options, views))) };
}
