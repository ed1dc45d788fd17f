// What the supervisor asks for next. It follows from the ledger alone, so it is the same after a kill.
import { type CommandResult, withOutput } from '../../checks/commands.js';
import { PERSON } from '../../config/workflow.js';
import type { FlowEvent, Part } from './events.js';
import type { Flow } from './flow.js';
import type { State } from './state.js';

/** A checkpoint is offered from this many failed attempts of the implementing role on. */
const CHECKPOINT_AFTER = 4;

export interface Directive {
  /** A role, `agent` in a preset without roles, or `person` where the mode is 'terminate'. */
  agent: string;
  directive: string;
  run_id: string;
  iteration: number;
  /** 'first' on a role's first turn, 'resume' after an answer or a resumption, 'terminate' where no role has a turn. */
  mode: 'first' | 'normal' | 'resume' | 'terminate';
  phase: string;
  waiting: Part<'wait'>['kind'] | null;
  checkpoint_offered: boolean;
  context: {
    user_intent: string | null;
    spec: string | null;
    prior_artifacts: string[];
    diagnostic_from_prior_agent: unknown;
    /** The person's answers, and what was wrong with the verdicts since the last good one. */
    corrections: string[];
    failed_commands: CommandResult[];
  };
}

/** The events after the last that `isMark` accepts. */
export function eventsSince({ events }: State, isMark: (event: FlowEvent) => unknown): FlowEvent[] {
  return events.slice(events.findLastIndex(isMark) + 1);
}

/** The implementing role's own failures and those laid at its door, since a check last found its work good. */
function failedAttempts(state: State): number {
  const role = state.phaseOfKind('implement')?.role;
  const recent = eventsSince(state, ({ verdict, commands }) => verdict?.status === 'PASS' && commands);
  return recent.filter(({ verdict }) => verdict?.status === 'FAIL' && verdict.responsibility === role).length;
}

export function directiveOf({ id, state, workspace }: Flow): Directive {
  const { phase, events, waiting } = state;
  const verdicts = events.filter(({ verdict }) => verdict);
  const last = verdicts.at(-1);
  const recent = eventsSince(state, ({ verdict }) => verdict);
  const role = waiting || state.closed || phase.name === state.lastPhase ? undefined : phase.role;
  let mode: Directive['mode'] = verdicts.some(({ verdict }) => verdict?.agent === role) ? 'normal' : 'first';
  if (recent.some(({ type }) => type === 'resume' || type === 'answer')) mode = 'resume';
  const atBoundary = last?.verdict?.status === 'PASS' && [last, ...recent].some(({ move }) => move);
  const corrections = [
    ...events.filter(({ type }) => type === 'answer'),
    ...recent.filter(({ type }) => type === 'malformed'),
  ];
  return {
    agent: role ?? PERSON,
    directive: role ? instruction(state) : closingWords(state),
    run_id: id,
    iteration: verdicts.length + 1,
    mode: role ? mode : 'terminate',
    phase: phase.name,
    waiting: waiting?.kind ?? null,
    checkpoint_offered:
      (atBoundary || failedAttempts(state) >= CHECKPOINT_AFTER) && !recent.some(({ type }) => type === 'checkpoint'),
    context: {
      user_intent: state.start.intent,
      spec: state.spec,
      prior_artifacts: [...new Set(verdicts.flatMap(({ verdict }) => verdict?.artifacts ?? []))],
      diagnostic_from_prior_agent: last?.verdict ? JSON.parse(last.verdict.diagnostic) : null,
      corrections: corrections.flatMap(({ reason }) => reason ?? []),
      failed_commands:
        last?.commands
          ?.filter(({ outcome }) => outcome === 'failed')
          .map((command) => withOutput(workspace, command)) ?? [],
    },
  };
}

function instruction(state: State): string {
  const { phase, definition } = state;
  const { debugging } = definition;
  const stuck =
    debugging && phase.role === state.phaseOfKind('implement')?.role && failedAttempts(state) >= debugging.after;
  const confirming =
    phase.check === 'review' && 'In details.confirmations, list the id of each criterion that you have found to hold.';
  return [stuck && debugging.directive, phase.directive ?? `Do the phase ${phase.name}.`, confirming]
    .filter(Boolean)
    .join(' ');
}

function closingWords(state: State): string {
  const { closed, waiting } = state;
  if (closed) return `The workflow is closed: ${closed.outcome}.`;
  if (waiting) return waiting.kind === 'gate' ? waiting.why : `${waiting.why} (Go on with: witness flow answer <text>)`;
  const choice = choiceOf(state);
  if (choice === 'discard') return 'Discard the change, then run: witness flow complete --outcome reverted';
  return `Run: witness flow complete${choice === undefined ? '' : `. Then, as you have chosen: ${choice}`}`;
}

/** The answer that has led into the last phase. */
export function choiceOf({ events, lastPhase }: State): string | undefined {
  return events.findLast(({ type, move }) => type === 'answer' && move?.to === lastPhase)?.reason;
}
