import { statusOf } from '../agents/specs/approvals.js';
import { FLOWS } from '../agents/workflow/events.js';
import { Flow } from '../agents/workflow/flow.js';
import { Gates } from '../agents/workflow/gates.js';
import { readableFlows } from '../agents/workflow/status.js';
import { fileNameFor } from '../base/wording.js';
import { Workspace, type WorkspaceOptions } from '../workspace/workspace.js';
import { orNothing, partOf } from './part.js';
import { type ProposedKeys, signerOfAll } from './signers.js';

export type ShownFlow = Awaited<ReturnType<typeof readWorkflows>>['flows'][number];

/** Oldest first. In a workspace of its own, whose only notes are the workflows that do not verify. */
export function readWorkflows(options: WorkspaceOptions & ProposedKeys) {
  return Workspace.use(options, async (workspace) => {
    const flows = readableFlows(workspace).map((flow) => ({
      flow,
      signer: signerOfAll(FLOWS.read(workspace, fileNameFor(flow.id)).records, workspace.config(), options),
    }));
    const problems = [...workspace.notes];
    const current = await orNothing(async () => Flow.current(workspace));
    const isReviewed = current?.state.review && !current.state.closed;
    const gate = isReviewed ? await partOf(() => new Gates(current).review()) : undefined;
    const specs = flows.flatMap(({ flow }) => flow.state.spec ?? []);
    const approvals = await orNothing(() => statusOf(workspace, specs));
    const shown = flows.map(({ flow, signer }) => ({
      flow,
      signer,
      /** As `flow status` has it, and only of a reviewed workflow that is active here. */
      gate: flow.id === current?.id ? gate : undefined,
      approval: approvals?.specs.find(({ path }) => path === flow.state.spec),
    }));
    return { flows: shown, problems };
  });
}
