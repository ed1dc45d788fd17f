import { WitnessError } from '../../../ledger/errors.js';
import type { Noted } from '../../base/options.js';
import type { Outcome } from '../../base/outcome.js';
import type { Scope } from '../../changes/scope-line.js';
import { attempt } from '../../workspace/committed.js';
import { Workspace, type WorkspaceOptions } from '../../workspace/workspace.js';
import { scopeOf } from './change.js';
import { type FlowSummary, summaryOf } from './derived.js';
import { FLOWS } from './events.js';
import { Flow } from './flow.js';
import { Gates } from './gates.js';

export interface FlowStatus extends FlowSummary, Noted {
  /** In this worktree. `scope` and `gate` are measured only for a workflow that is, or was last. */
  active: boolean;
  scope: Scope | null;
  /** Whether a fresh review opens the gate. */
  gate: Outcome | null;
}

export interface FlowList extends Noted {
  workflows: (FlowSummary & { active: boolean })[];
}

/** Of the workflow with that id, or else of this worktree's. */
export function flowStatus(options: WorkspaceOptions & { id?: string } = {}): Promise<FlowStatus> {
  return Workspace.use(options, async (workspace) => {
    const current = Flow.current(workspace);
    if (current && (options.id ?? current.id) === current.id) return statusOf(current);
    if (options.id === undefined)
      throw new WitnessError('not-found', 'no workflow is active in this worktree. See `witness flow list`.');
    const other = Flow.named(workspace, options.id);
    return { ...summaryOf(other), active: false, scope: null, gate: null, notes: workspace.notes };
  });
}

export async function statusOf(flow: Flow): Promise<FlowStatus> {
  const gates = new Gates(flow);
  const { state, workspace } = flow;
  const [scope, gate] = [await scopeOf(state, await gates.steps()), await gates.review()];
  return { ...summaryOf(flow), active: !state.closed, scope, gate, notes: workspace.notes };
}

export function listFlows(options: WorkspaceOptions = {}): Promise<FlowList> {
  return Workspace.use(options, async (workspace) => {
    workspace.config();
    const flows = readableFlows(workspace);
    const current = await attempt(() => Flow.current(workspace));
    if (current instanceof WitnessError) workspace.note(current.message);
    const isActive = ({ id, state }: Flow) => current instanceof Flow && current.id === id && !state.closed;
    return { workflows: flows.map((flow) => ({ ...summaryOf(flow), active: isActive(flow) })), notes: workspace.notes };
  });
}

/** Oldest first. One that does not verify is left out, with a note. */
export function readableFlows(workspace: Workspace): Flow[] {
  const flows: Flow[] = [];
  for (const flow of FLOWS.names(workspace).map((name) => Flow.read(workspace, name))) {
    if (typeof flow === 'string') workspace.note(`Left out, since it does not verify: ${flow}`);
    else flows.push(flow);
  }
  return flows.sort((a, b) => Date.parse(a.state.startedAt) - Date.parse(b.state.startedAt));
}
