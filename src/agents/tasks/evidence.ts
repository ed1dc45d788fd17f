// `.witness/runs/<runId>.jsonl` holds a run's record, and any manual acceptance of it.
import { sep } from 'node:path';
import * as v from 'valibot';
import { ConditionSchema } from '../../base/outcome.js';
import { CommandRecordSchema } from '../../checks/commands.js';
import { Journal } from '../../evidence/journal.js';

const RUN_STATUSES = [
  'verified',
  'implemented-unverified',
  'no-change',
  'failed',
  'blocked',
  'cancelled',
  'timed-out',
] as const;

export type RunStatus = (typeof RUN_STATUSES)[number] | 'manually-accepted';

const Text = v.string();

/** Found, not typed: outside Windows a backslash or a colon is part of a name. */
const PathOnDisk = v.pipe(
  Text,
  v.check((path) => !path.replaceAll(sep, '/').split('/').includes('..'), 'leaves the repository'),
);

const ChangeSchema = v.object({
  path: PathOnDisk,
  kind: v.picklist(['added', 'modified', 'deleted', 'renamed', 'mode']),
  from: v.nullable(Text),
  attribution: v.picklist(['run', 'pre-existing', 'ambiguous']),
  added: v.number(),
  deleted: v.number(),
  sha256: v.nullable(Text),
  why: v.optional(Text),
});

export const ReportSchema = v.object({
  outcome: v.picklist(['completed', 'blocked', 'failed'], 'must be "completed", "blocked" or "failed"'),
  summary: v.optional(Text),
  changedFiles: v.optional(v.array(Text)),
});

const common = {
  runId: Text,
  tasksFile: Text,
  task: v.object({ id: Text, text: Text, line: v.number() }),
  actor: Text,
  at: Text,
  head: v.nullable(Text),
  /** The task's line before and after its box was ticked. */
  tick: v.nullable(v.object({ before: Text, after: Text })),
};

const RunSchema = v.object({
  ...common,
  status: v.picklist(RUN_STATUSES),
  startedAt: Text,
  baseline: Text,
  conditions: v.array(ConditionSchema),
  changes: v.array(ChangeSchema),
  /** Null for work by hand. */
  runner: v.nullable(CommandRecordSchema),
  report: v.nullable(ReportSchema),
  commands: v.array(CommandRecordSchema),
  /** Tests that were there before, and files that a command names, which the run has changed or deleted. */
  testsChanged: v.array(Text),
  specs: v.array(v.object({ path: Text, sha256: v.nullable(Text) })),
});

const AcceptanceSchema = v.object({ ...common, status: v.literal('manually-accepted'), reason: Text });

export type RunRecord = v.InferOutput<typeof RunSchema>;
export type Acceptance = v.InferOutput<typeof AcceptanceSchema>;
export type Report = v.InferOutput<typeof ReportSchema>;

export const RUNS = new Journal('runs', 'task-run', v.variant('status', [RunSchema, AcceptanceSchema]));
