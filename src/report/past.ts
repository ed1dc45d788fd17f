import { existsSync } from 'node:fs';
import type { ProgressOption } from '../base/options.js';
import { type History, historyIn } from '../fixes/snapshot-ledger.js';
import { withTracked } from '../fixes/track/states.js';
import { auditIn } from '../history/audit.js';
import { mergedLine } from '../history/merged.js';
import { queryHistory } from '../history/queries.js';
import { trendsOf } from '../history/trends.js';
import { type PinOption, policyOf } from '../signing/trust.js';
import type { Workspace, WorkspaceOptions } from '../workspace/workspace.js';
import { Grid } from './grid.js';
import { partOf } from './part.js';
import { type ProposedKeys, signerOf } from './signers.js';

/** The audit reads every line, so the heat map and the trends take their entries from it. Null without a history. */
export async function readPast(
  workspace: Workspace,
  options: WorkspaceOptions & PinOption & ProgressOption & ProposedKeys,
) {
  const file = workspace.files().history;
  if (!file || !existsSync(file.absolute)) return { past: null, audit: null };
  let audited: History | undefined;
  const audit = await partOf(async () => {
    const { audit, ledger } = await auditIn(workspace, options);
    audited = historyIn(workspace, file, ledger);
    return audit;
  });
  const views = (history: History) => {
    const policy = { ...policyOf(workspace, options), proposed: options.proposed };
    const line = mergedLine(history);
    return {
      grid: new Grid(line.map(({ merged }) => merged)),
      /** Those that the snapshots name, one for each. Only an audit that passes shows that they did sign. */
      signers: line.map(({ entry }) => signerOf(entry.kind === 'signed' ? entry.signer : undefined, policy)),
      trends: trendsOf(history, line),
    };
  };
  const past = await partOf(async () => (audited ? views(withTracked(audited)) : queryHistory(options, views)));
  return { past, audit };
}
