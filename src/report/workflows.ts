import { fileNameFor } from '../base/wording.js';
import { FLOWS } from '../workflow/events.js';
import type { Flow } from '../workflow/flow.js';
import { readableFlows } from '../workflow/status.js';
import { Workspace, type WorkspaceOptions } from '../workspace/workspace.js';
import { type Signer, signerOfAll } from './signers.js';

export interface Workflows {
  /** Oldest first. */
  flows: { flow: Flow; signer: Signer }[];
  problems: string[];
}

/** In a workspace of its own, whose only notes are the workflows that do not verify. */
export function readWorkflows(options: WorkspaceOptions): Promise<Workflows> {
  return Workspace.use(options, async (workspace) => ({
    flows: readableFlows(workspace).map((flow) => ({
      flow,
      signer: signerOfAll(FLOWS.read(workspace, fileNameFor(flow.id)).records, workspace.config()),
    })),
    problems: workspace.notes,
  }));
}
