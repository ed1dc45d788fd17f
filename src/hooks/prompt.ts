import { WitnessError } from '../../ledger/errors.js';
import { approve } from '../agents/specs/approvals.js';
import { specOf } from '../agents/workflow/change.js';
import { Flow } from '../agents/workflow/flow.js';
import { Gates, noSpec } from '../agents/workflow/gates.js';
import { overrideAmbiguous } from '../agents/workflow/review.js';
import { parseConfig } from '../config/config.js';
import { evidenceSigner } from '../evidence/journal.js';
import { attempt, ifValid } from '../workspace/committed.js';
import { refuseInsideRun } from '../workspace/current-run.js';
import { Workspace, type WorkspaceOptions } from '../workspace/workspace.js';
import { overrideReason, saysApproved } from './keywords.js';

/** Records the person's keyword, if the prompt has one, and says what has come of it. */
export function obeyKeywords(prompt: string, options: WorkspaceOptions): Promise<string | undefined> {
  return Workspace.use(options, async (workspace) => {
    const { flow, approved, reason } = await read(workspace, prompt);
    // A broken ledger must not keep the person from talking at all.
    if (!flow || (!approved && reason === undefined)) return undefined;
    if (flow instanceof WitnessError) throw flow;
    try {
      if (reason === undefined) return await recordApproval(flow);
      // Otherwise it is an everyday word.
      if (flow.state.verdict !== 'AMBIGUOUS') return undefined;
      await overrideAmbiguous({ ...options, reason, confirm: async () => true });
      return `The person has overridden the AMBIGUOUS review of ${flow.id}. That is on the record.`;
    } catch (error) {
      if (error instanceof WitnessError && ['refused', 'not-found'].includes(error.code))
        return `The keyword was not recorded: ${error.message}`;
      throw error;
    }
  });
}

export async function readsAsKeyword(prompt: string, options: WorkspaceOptions): Promise<boolean> {
  const { approved, reason } = await Workspace.use(options, (workspace) => read(workspace, prompt));
  return approved || reason !== undefined;
}

async function read(workspace: Workspace, prompt: string) {
  const flow = workspace.repository && (await attempt(() => Flow.current(workspace)));
  const config = flow instanceof Flow ? flow.state.config : await ifValid(() => workspace.config());
  const { keywords } = (config ?? parseConfig()).workflow;
  return { flow, approved: saysApproved(prompt, keywords.approve), reason: overrideReason(prompt, keywords.override) };
}

async function recordApproval(flow: Flow): Promise<string> {
  const { workspace, state } = flow;
  refuseInsideRun(workspace, 'approve a spec');
  const spec = await specOf(flow);
  if (spec === undefined) throw new WitnessError('not-found', noSpec(state.phase.name));
  await approve(workspace, [spec], evidenceSigner(workspace, {}));
  const position = state.positionOfKind('approval');
  const to = position > state.position ? state.definition.phases[position]?.name : undefined;
  const { move } = to === undefined ? {} : await new Gates(flow, { spec }).attemptMove({ to, trigger: 'user_keyword' });
  await flow.record({ type: 'approval', spec, move }, {});
  return `The person has approved ${spec}. ${flow.id} is in ${state.phase.name}.`;
}
