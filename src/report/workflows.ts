import { type SpecStatus, statusOf } from '../agents/specs/approvals.js';
import { FLOWS } from '../agents/workflow/events.js';
import { Flow } from '../agents/workflow/flow.js';
import { Gates } from '../agents/workflow/gates.js';
import { readableFlows } from '../agents/workflow/status.js';
import type { Outcome } from '../base/outcome.js';
import { fileNameFor } from '../base/wording.js';
import { Workspace, type WorkspaceOptions } from '../workspace/workspace.js';
import { ifRead, type Part, partOf } from './part.js';
import { type ProposedKeys, type Signer, signerOfAll } from './signers.js';

export interface Workflows {
  /** Oldest first. `gate` is as `flow status` has it, and only of a reviewed workflow that is active here. */
  flows: { flow: Flow; signer: Signer; gate: Part<Outcome> | undefined; approval: SpecStatus | undefined }[];
  problems: string[];
}

/** In a workspace of its own, whose only notes are the workflows that do not verify. */
export function readWorkflows(options: WorkspaceOptions & ProposedKeys): Promise<Workflows> {
  return Workspace.use(options, async (workspace) => {
    const flows = readableFlows(workspace).map((flow) => ({
      flow,
      signer: signerOfAll(FLOWS.read(workspace, fileNameFor(flow.id)).records, workspace.config(), options),
    }));
    const problems = [...workspace.notes];
    const current = ifRead(await partOf(async () => Flow.current(workspace)));
    const isReviewed = current?.state.review && !current.state.closed;
    const gate = isReviewed ? await partOf(() => new Gates(current).review()) : undefined;
    const approvals = ifRead(
      await partOf(() =>
        statusOf(
          workspace,
          flows.flatMap(({ flow }) => flow.state.spec ?? []),
        ),
      ),
    );
    const shown = flows.map((one) => ({
      ...one,
      gate: one.flow.id === current?.id ? gate : undefined,
      approval: approvals?.specs.find(({ path }) => path === one.flow.state.spec),
    }));
    return { flows: shown, problems };
  });
}
