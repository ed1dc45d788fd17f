import { isDeepStrictEqual } from 'node:util';
import { parseDocument } from 'yaml';
import { WitnessError } from '../../../ledger/errors.js';
import { ifReadable } from '../../base/lenient.js';
import { failed, notRun, type Outcome, passed, unless } from '../../base/outcome.js';
import { fileNameFor, sample, shellWord } from '../../base/wording.js';
import { Workspace, type WorkspaceOptions } from '../../workspace/workspace.js';
import { Flow } from './flow.js';
import { type ExecutionLog, logAgrees, logOf, parseLog } from './log.js';

type Form = [what: string, fits: (value: unknown) => boolean];

const like = (what: string, pattern: RegExp): Form => [
  what,
  (value) => typeof value === 'string' && pattern.test(value),
];
const NAME = like('a name', /\S/);
const COUNT = like('a count', /^\d+$/);
const FLAG = like('true or false', /^(?:true|false)$/i);
const PHASES: Form = ['a list of phases', (value) => Array.isArray(value) && value.every(NAME[1])];

/** Every value is read as text, since older tooling writes `True` and `+142`. */
const FORMS: Record<keyof ExecutionLog, Form> = {
  workflow_id: NAME,
  project: NAME,
  completed_at: ['a time', (value) => /^\d{4}-\d\d-\d\d/.test(`${value}`) && !Number.isNaN(Date.parse(`${value}`))],
  phases_completed: PHASES,
  phases_skipped: PHASES,
  override_used: FLAG,
  tdd_red_confirmed: FLAG,
  adversary_verdict: like('VERIFIED, BROKEN, AMBIGUOUS or none', /^(?:VERIFIED|BROKEN|AMBIGUOUS|none)\b/i),
  adversary_findings_total: COUNT,
  // Older tooling did not count these.
  adversary_findings_false_positives: ['a count', (value) => value === undefined || COUNT[1](value)],
  adversary_fix_loop_iterations: COUNT,
  scope_files_changed: COUNT,
  scope_loc_delta: like('a whole number', /^[+-]?\d+$/),
  outcome: like('success, partial, reverted or abandoned', /^(?:success|partial|reverted|abandoned)$/),
};

/** Whether an execution log has every key in its form, and says what its workflow's ledger does. */
export function validateLog(options: WorkspaceOptions & { file: string; keysOnly?: boolean }) {
  return Workspace.use(options, async (workspace) => {
    const { bytes } = workspace.input(options.file);
    const form = formOf(bytes.toString());
    const log = form.outcome === 'passed' ? parseLog(bytes.toString(), '') : undefined;
    let ledger = notRun(log ? 'left out by --keys-only' : 'the log is not well formed');
    if (log && !options.keysOnly) ledger = againstLedger(workspace, log, bytes);
    const conditions = [
      { name: 'keys-valid', ...form },
      { name: 'ledger-agrees', ...ledger },
    ];
    const ok = conditions.every(({ outcome }) => outcome !== 'failed');
    return { ok, workflow_id: log?.workflow_id ?? null, conditions, notes: workspace.notes };
  });
}

function formOf(text: string): Outcome {
  const document = parseDocument(text, { schema: 'failsafe', logLevel: 'silent' });
  const [error] = document.errors;
  if (error) return failed(`it is not YAML: ${error.message.split('\n')[0]}`);
  const values: Record<string, unknown> | undefined = ifReadable(() => Object(document.toJS()));
  if (!values) return failed('it is not YAML: its aliases cannot be resolved');
  const wrong = Object.entries(FORMS).filter(([key, [, fits]]) => !fits(values[key]));
  return unless(
    wrong.map(([key, [what]]) => (values[key] === undefined ? `${key} is missing` : `${key} must be ${what}`)),
    'every key is there, in its form',
  );
}

function againstLedger(workspace: Workspace, log: ExecutionLog, bytes: Buffer): Outcome {
  const id = log.workflow_id;
  if (!Flow.exists(workspace, id))
    throw new WitnessError(
      'not-found',
      `the log is well formed, but no ledger of ${id} is here to vouch for it. For a log of other tooling, pass --keys-only.`,
    );
  const flow = Flow.read(workspace, fileNameFor(id));
  if (typeof flow === 'string') return failed(`its ledger does not verify: ${flow}`);
  if (!flow.state.closed) return failed(`the workflow ${id} is still open`);
  if (logAgrees(flow.state, bytes)) return passed(`it says what the ledger of ${id} does (${flow.authenticity})`);
  const differences = Object.entries(logOf(flow.state))
    .filter(([key, value]) => !isDeepStrictEqual(log[key as keyof ExecutionLog], value))
    .map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  const what = differences.length > 0 ? `has ${sample(differences)}` : 'gives other keys or types';
  return failed(`the ledger ${what}. To write the log again, run: witness flow log ${shellWord(id)}`);
}
