// Notes for whoever takes a workflow up again. `flow resume` needs none of them: it goes by the ledger.
import { replaceFile } from '../../../ledger/replace.js';
import { fileNameFor, shellWord } from '../../base/wording.js';
import { rolesOf } from '../../config/workflow.js';
import { directiveOf } from './directive.js';
import { Flow, type FlowOptions } from './flow.js';

export function checkpointFlow(options: FlowOptions): Promise<{ ok: true; written: string[] }> {
  return Flow.use(options, async (flow) => {
    const { workspace, state, folder } = flow;
    const files = new Map([[`${folder}/CHECKPOINT.md`, notes(flow)]]);
    for (const role of rolesOf(state.definition)) {
      const turns = state.events.flatMap(({ at, verdict }) =>
        verdict?.agent === role ? { at, ...verdict, diagnostic: JSON.parse(verdict.diagnostic) } : [],
      );
      files.set(
        `${folder}/roles/${fileNameFor(role)}.json`,
        `${JSON.stringify({ role, run_id: flow.id, turns }, null, 2)}\n`,
      );
    }
    await flow.record({ type: 'checkpoint' }, options, () => {
      for (const [path, text] of files) replaceFile(workspace.fileAt(path).absolute, text);
    });
    return { ok: true, written: [...files.keys()] };
  });
}

function notes(flow: Flow): string {
  const { state } = flow;
  const next = rolesOf(state.definition).length > 0 ? directiveOf(flow) : undefined;
  const sections = {
    'To go on': `witness flow resume ${shellWord(flow.id)}`,
    State: [
      `phase: ${state.phase.name}`,
      `completed: ${state.completed.join(', ') || 'none'}`,
      `spec: ${state.spec ?? 'none'}`,
      `red confirmed: ${state.redConfirmed}`,
      `verdict: ${state.verdict ?? 'none'}`,
      `fix loops: ${state.fixLoops} of ${state.limits.loops}`,
    ].join('\n'),
    'The request': state.start.intent?.trim(),
    Next: next && `${next.agent}: ${next.directive}`,
    Artifacts: next?.context.prior_artifacts.join('\n'),
    'The last diagnostic': next?.context.diagnostic_from_prior_agent
      ? JSON.stringify(next.context.diagnostic_from_prior_agent, null, 2)
      : '',
  };
  // Indented blocks, in which nobody's text is Markdown.
  const blocks = Object.entries(sections).flatMap(([title, text]) =>
    text ? `## ${title}\n\n${text.replace(/^/gm, '    ')}\n` : [],
  );
  return ['# Checkpoint\n', ...blocks].join('\n');
}
