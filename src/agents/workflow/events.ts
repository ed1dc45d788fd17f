// `.witness/workflows/<id>.jsonl` is a workflow's ledger. Each command adds one event, with all that follows from it,
// so that a kill leaves no step half taken. `type` says what was done, and the optional parts what came of it.
import * as v from 'valibot';
import { ConditionSchema } from '../../base/outcome.js';
import { CommandRecordSchema } from '../../checks/commands.js';
import { RootPath } from '../../config/values.js';
import { DefinitionSchema } from '../../config/workflow.js';
import { Journal } from '../../evidence/journal.js';

export const VERDICTS = ['VERIFIED', 'BROKEN', 'AMBIGUOUS'] as const;
export const RESOLUTIONS = ['fixed', 'accept', 'defer', 'false-positive'] as const;
export const STATUSES = ['PASS', 'FAIL', 'NEEDS_INPUT', 'ERROR'] as const;

const Text = v.string();
const Maybe = v.nullable(Text);

/** A file of the change. Both hashes are null for a deleted one. `blob` is what `git add` would store. */
const BoundSchema = v.object({ path: RootPath, mode: Maybe, sha256: Maybe, blob: Maybe });

const FindingSchema = v.object({
  n: v.number(),
  title: Text,
  severity: Maybe,
  code: Maybe,
  evidence: Maybe,
  criterion: Maybe,
  conflict: Maybe,
  /** It names no criterion that the spec has. */
  unverifiable: v.boolean(),
  status: v.picklist(['open', ...RESOLUTIONS]),
});

/** `name` is null for a whole file: one that does not load yet, or a script of bare assertions. */
const RedTestSchema = v.object({ file: RootPath, name: Maybe });

const StartSchema = v.object({
  id: Text,
  project: Text,
  preset: Text,
  definition: DefinitionSchema,
  /** The text of the config, which holds to the end. */
  config: Maybe,
  intent: Maybe,
  head: Maybe,
  /** The digest of the baseline. */
  baseline: Text,
  /** The uncommitted files of the workflow before it, for which that has opened no gate. They count as this one's. */
  inherited: v.optional(v.array(RootPath)),
  /** A phase whose work is on record counts as completed, even if it was never entered. The logs of others list it as skipped. */
  countsWork: v.optional(v.literal(true)),
});

const EventSchema = v.object({
  type: v.picklist([
    'start',
    'phase',
    'approval',
    'red',
    'limit',
    'review',
    'finding',
    'override',
    'submit',
    'malformed',
    'answer',
    'checkpoint',
    'resume',
    'close',
  ]),
  at: Text,
  actor: Text,
  reason: v.optional(Text),
  start: v.optional(StartSchema),
  spec: v.optional(RootPath),
  move: v.optional(v.object({ to: Text, trigger: v.picklist(['user_keyword', 'command', 'manual']) })),
  /** A return to implementation was refused, since the fix loops are used up. */
  exhausted: v.optional(v.literal(true)),
  /** `to` is where the supervisor goes once it may. */
  wait: v.optional(
    v.object({ kind: v.picklist(['input', 'person', 'gate', 'choice']), why: Text, to: v.optional(Text) }),
  ),
  commands: v.optional(v.array(CommandRecordSchema)),
  red: v.optional(v.boolean()),
  /** Absent where only the test command's failure is known. */
  redTests: v.optional(v.array(RedTestSchema)),
  /** The tests and their helpers as they were then. The hash is of the text with Unix line ends. */
  redFiles: v.optional(v.array(v.object({ path: RootPath, sha256: v.pipe(Text, v.hexadecimal()) }))),
  limits: v.optional(v.object({ loc: v.number(), files: v.number(), loops: v.number() })),
  /** The hash of a review or verdict file, which is no part of the change even if it lies in the tree. */
  input: v.optional(Text),
  review: v.optional(
    v.object({
      verdict: v.picklist(VERDICTS),
      findings: v.array(FindingSchema),
      confirmations: v.array(Text),
      change: v.array(BoundSchema),
    }),
  ),
  finding: v.optional(v.object({ n: v.number(), resolution: v.picklist(RESOLUTIONS) })),
  /** `diagnostic` is JSON, as the role wrote it. `status` is `claimed`, unless the check has overturned that. */
  verdict: v.optional(
    v.object({
      agent: Text,
      claimed: v.picklist(STATUSES),
      status: v.picklist(STATUSES),
      responsibility: Maybe,
      diagnostic: Text,
      artifacts: v.array(Text),
    }),
  ),
  conditions: v.optional(v.array(ConditionSchema)),
  close: v.optional(
    v.object({
      outcome: v.picklist(['success', 'partial', 'reverted', 'abandoned']),
      scope: v.object({ ok: v.boolean(), files: v.number(), added: v.number(), deleted: v.number() }),
      change: v.array(BoundSchema),
    }),
  ),
});

export type FlowEvent = v.InferOutput<typeof EventSchema>;
export type NewEvent = Omit<FlowEvent, 'at' | 'actor'>;
export type Start = v.InferOutput<typeof StartSchema>;
export type Bound = v.InferOutput<typeof BoundSchema>;
export type RedTest = v.InferOutput<typeof RedTestSchema>;
export type ReviewFinding = v.InferOutput<typeof FindingSchema>;
export type Part<K extends keyof FlowEvent> = NonNullable<FlowEvent[K]>;

export const FLOWS = new Journal('workflows', 'workflow-event', EventSchema);
