import { WitnessError } from '../../ledger/errors.js';
import { command } from '../command.js';
import { key, operand, reason, root } from '../options.js';
import { commandLines, conditionLines } from '../render/evidence.js';
import {
  completionLines,
  csvOf,
  directiveLines,
  directiveOutput,
  statsLines,
  statusLines,
  workflowLine,
} from '../render/flow.js';
import { failed, notable, orElse, paragraphs, passed, standardError, standardInput } from '../render/terminal.js';
import { supervised } from '../supervision.js';

const FLOW = { key, root } as const;
const flowId = operand("The workflow's id");

export const flow = {
  name: 'flow',
  summary: 'Take work through enforced phases, on the record',
  commands: [
    command({
      name: 'start',
      summary: 'Take a baseline, and begin a workflow in this worktree',
      options: {
        id: flowId,
        preset: { type: 'string', describe: 'openspec (the default), spec-build, spec-forge, or one from the config' },
        spec: { type: 'string', describe: 'The spec, which need not exist yet' },
        intent: { type: 'string', describe: 'A file with the request in your own words' },
        ...FLOW,
      },
      example: 'flow start cart-limits --spec specs/cart.md',
      run: async (args) => (await import('../../src/agents/workflow/start.js')).startFlow(args),
      text: statusLines,
    }),
    command({
      name: 'phase',
      summary: 'Move to a phase, if its gates hold',
      options: {
        name: operand('The phase'),
        spec: { type: 'string', describe: 'Name the spec now' },
        ...FLOW,
      },
      example: 'flow phase phase6_implement',
      run: async (args) =>
        (await import('../../src/agents/workflow/phases.js')).enterPhaseBy(
          process.stdin.isTTY ? 'manual' : 'command',
          args,
        ),
      text: statusLines,
    }),
    command({
      name: 'status',
      summary: 'Show the phase, the review and the scope',
      options: {
        id: { type: 'string', positional: true, describe: 'The workflow (default: the one in this worktree)' },
        root,
      },
      example: 'flow status --json',
      run: async (args) => (await import('../../src/agents/workflow/status.js')).flowStatus(args),
      text: statusLines,
    }),
    command({
      name: 'list',
      summary: 'Show every workflow',
      options: { root },
      example: 'flow list',
      run: async (args) => (await import('../../src/agents/workflow/status.js')).listFlows(args),
      text: ({ workflows }) => orElse(workflows.map(workflowLine), 'There is no workflow.'),
    }),
    command({
      name: 'red',
      summary: 'Run the tests, and record which of them fail',
      options: FLOW,
      example: 'flow red',
      supervised: true,
      run: async (args) => (await import('../../src/agents/workflow/phases.js')).confirmRed(args),
      text(result) {
        // Here a command is meant to fail, so its own line, which would have a cross, gives way to a heading.
        const [, ...output] = result.commands.flatMap(commandLines);
        const shown = output.length > 0 ? ["The end of the test command's output:", ...output] : [];
        return paragraphs(shown, [(result.ok ? passed : failed)(result.why)]);
      },
    }),
    command({
      name: 'limit',
      summary: "Raise this workflow's limits, on the record",
      options: {
        loc: { type: 'limit', describe: 'The new limit of lines' },
        files: { type: 'limit', describe: 'The new limit of files' },
        loops: { type: 'limit', describe: 'The new limit of fix loops' },
        reason,
        ...FLOW,
      },
      example: "flow limit --loc 400 --reason 'A table of constants'",
      run: async (args) => (await import('../../src/agents/workflow/phases.js')).raiseLimits(args),
      text: statusLines,
    }),
    command({
      name: 'review',
      summary: 'Record a review of the change as it is now',
      options: {
        file: operand('The review, as JSON or Markdown'),
        ...FLOW,
      },
      example: 'flow review review.md',
      run: async (args) => (await import('../../src/agents/workflow/review.js')).recordReview(args),
      text: statusLines,
    }),
    command({
      name: 'finding',
      summary: 'Resolve a finding of the newest review',
      options: {
        n: { type: 'count', positional: true, required: true, describe: 'Its number' },
        resolution: operand('fixed, accept, defer or false-positive'),
        reason: { type: 'string', describe: 'Why' },
        ...FLOW,
      },
      example: "flow finding 2 false-positive --reason 'Checked by the caller'",
      run: async (args) => (await import('../../src/agents/workflow/review.js')).resolveFinding(args),
      text: statusLines,
    }),
    command({
      name: 'override-ambiguous',
      summary: 'Unlock an AMBIGUOUS review; a person confirms it at a terminal',
      options: { reason: { type: 'list', positional: true, required: true, describe: 'Why' }, ...FLOW },
      example: "flow override-ambiguous 'Checked on the device'",
      async run(args) {
        const { overrideAmbiguous } = await import('../../src/agents/workflow/review.js');
        return overrideAmbiguous({ ...args, reason: args.reason.join(' '), confirm });
      },
      text: statusLines,
    }),
    command({
      name: 'complete',
      summary: 'Close the workflow and write its log; a success must pass every gate',
      options: {
        outcome: {
          type: 'string',
          choices: ['success', 'partial', 'reverted'],
          describe: 'How it has ended (default: success)',
        },
        ...FLOW,
      },
      example: 'flow complete',
      supervised: true,
      run: async (args) => (await import('../../src/agents/workflow/complete.js')).completeFlow(args),
      text: completionLines,
    }),
    command({
      name: 'abandon',
      summary: 'Close the workflow without a result',
      options: { reason, ...FLOW },
      example: "flow abandon --reason 'No longer wanted'",
      run: async (args) => (await import('../../src/agents/workflow/complete.js')).abandonFlow(args),
      text: completionLines,
    }),
    command({
      name: 'log',
      summary: "Write a closed workflow's log again, from its ledger",
      options: { id: flowId, root },
      example: 'flow log cart-limits',
      run: async (args) => (await import('../../src/agents/workflow/complete.js')).restoreLog(args),
      text: ({ log }) => [passed(`wrote ${log}`)],
    }),
    command({
      name: 'validate',
      summary: 'Check an execution log, and that it says what its ledger does',
      options: {
        file: operand('The log'),
        keysOnly: { type: 'boolean', describe: 'Check only its keys and their form, as for a log without a ledger' },
        root,
      },
      example: 'flow validate .claude/workflows/_log/2026-03-04_cart-limits.yaml',
      run: async (args) => (await import('../../src/agents/workflow/validate-log.js')).validateLog(args),
      text: ({ conditions }) => conditionLines(conditions),
    }),
    command({
      name: 'next',
      summary: 'Print what is to be done next, and whose turn it is',
      options: FLOW,
      example: 'flow next --json',
      run: async (args) => (await import('../../src/agents/workflow/supervisor.js')).nextDirective(args),
      text: directiveLines,
      output: directiveOutput,
    }),
    command({
      name: 'submit',
      summary: "Hand in a role's verdict",
      options: {
        file: operand('The verdict as JSON, or - for standard input'),
        ...FLOW,
      },
      example: 'flow submit verdict.json',
      async run(args) {
        const { submitVerdict } = await import('../../src/agents/workflow/supervisor.js');
        const source = args.file === '-' ? { file: undefined, verdict: await standardInput() } : {};
        return supervised((supervision) => submitVerdict({ ...args, ...source, ...supervision }));
      },
      text({ ok, claimed, status, why, next }) {
        const verdict = ok ? `recorded ${status}` : `the ${claimed} does not hold`;
        return paragraphs(
          [(ok ? passed : failed)(why === null ? verdict : `${verdict}: ${why}`)],
          directiveLines(next),
        );
      },
    }),
    command({
      name: 'answer',
      summary: 'Give the answer that the workflow waits for',
      options: { text: { type: 'list', positional: true, required: true, describe: 'The answer' }, ...FLOW },
      example: "flow answer 'Ten items at most'",
      run: async (args) =>
        (await import('../../src/agents/workflow/supervisor.js')).answerFlow({ ...args, text: args.text.join(' ') }),
      text: directiveLines,
      output: directiveOutput,
    }),
    command({
      name: 'drive',
      summary: "Run each role's program in turn, until the end or a question",
      options: FLOW,
      example: 'flow drive',
      supervised: true,
      run: async (args) => (await import('../../src/agents/workflow/drive.js')).driveFlow(args),
      text: ({ root, turns, completion, next }) =>
        paragraphs(
          turns.map(({ agent, phase, status }) =>
            (status === 'PASS' ? passed : notable)(`${phase}  ${agent}  ${status}`),
          ),
          [`In ${root}`],
          completion ? completionLines(completion) : directiveLines(next),
        ),
      output: ({ completion }) => ({ notes: completion?.notes }),
    }),
    command({
      name: 'checkpoint',
      summary: "Write CHECKPOINT.md and each role's state",
      options: FLOW,
      example: 'flow checkpoint',
      run: async (args) => (await import('../../src/agents/workflow/checkpoint.js')).checkpointFlow(args),
      text: ({ written }) => written.map((path) => passed(`wrote ${path}`)),
    }),
    command({
      name: 'resume',
      summary: 'Continue a workflow here, from its ledger',
      options: { id: flowId, ...FLOW },
      example: 'flow resume cart-limits',
      run: async (args) => (await import('../../src/agents/workflow/start.js')).resumeFlow(args),
      text: statusLines,
    }),
    command({
      name: 'stats',
      summary: 'Sum up closed workflows, across repositories',
      options: {
        repositories: { type: 'list', positional: true, describe: 'Their folders (default: this one)' },
        csv: { type: 'boolean', describe: 'Print one row for each workflow' },
        root,
      },
      example: 'flow stats ../shop ../app --csv',
      run: async (args) => (await import('../../src/agents/workflow/stats.js')).flowStats(args),
      text: statsLines,
      output: (result, { csv }) => ({ raw: csv ? csvOf(result) : undefined }),
    }),
  ],
};

async function confirm(): Promise<boolean> {
  if (!process.stdin.isTTY || !standardError().isTTY) {
    throw new WitnessError(
      'refused',
      'only a person can override a review: at a terminal, or by sending their agent the prompt "override <reason>"',
    );
  }
  standardError().write('Override the AMBIGUOUS review, on the record? [y/N] ');
  const { createInterface } = await import('node:readline');
  const lines = createInterface({ input: process.stdin });
  const { value } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return /^y(?:es)?$/i.test(String(value).trim());
}
