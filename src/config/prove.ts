import * as v from 'valibot';
import { Argv, Milliseconds, Patterns, RootPath } from './values.js';

const JunitRunnerSchema = v.pipe(
  v.object({ files: Patterns, argv: Argv, report: v.optional(RootPath) }),
  v.check(
    ({ argv, report }) => report !== undefined || argv.some((word) => word.includes('{report}')),
    'must say where its JUnit report goes: put {report} into "argv", or set "report"',
  ),
);

export const ProveSchema = v.object({
  timeoutMs: v.optional(Milliseconds, 300_000),
  /** Run before the tests, in each state of the code. */
  build: v.optional(Argv),
  linkPackages: v.optional(v.boolean(), false),
  required: v.optional(v.boolean(), false),
  /** Code that its folder's name would make a part of the tests. */
  sources: v.optional(Patterns, []),
  runners: v.optional(v.array(JunitRunnerSchema, 'must be a list, in [ ]'), []),
});

export type ProveConfig = v.InferOutput<typeof ProveSchema>;
export type JunitRunner = v.InferOutput<typeof JunitRunnerSchema>;
