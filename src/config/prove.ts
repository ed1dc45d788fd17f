import * as v from 'valibot';
import { Argv, about, listOf, Milliseconds, Patterns, RootPath } from './values.js';

const JunitRunnerSchema = v.pipe(
  v.object({
    files: about('Patterns for its test files', Patterns),
    argv: about('Run for each `{file}`. `{name}` is its bare name, and `{report}` a path to write JUnit to', Argv),
    report: about('The report or its folder, if the runner cannot write to `{report}`', v.optional(RootPath)),
  }),
  v.check(
    ({ argv, report }) => report !== undefined || argv.some((word) => word.includes('{report}')),
    'must say where its JUnit report goes: put {report} into "argv", or set "report"',
  ),
);

export const ProveSchema = v.object({
  timeoutMs: about('For one run of one test file', v.optional(Milliseconds, 300_000)),
  build: about('The command that builds each side, in place of the `build` script', v.optional(Argv)),
  linkPackages: about('Link to the installed packages in place of copying them', v.optional(v.boolean(), false)),
  required: about('As `ci --require-proof`. It is read from the base', v.optional(v.boolean(), false)),
  sources: about("Patterns for code that lies in a folder with a test's name", v.optional(Patterns, [])),
  runners: about('Other test runners, tried before the built-in ones', listOf(JunitRunnerSchema)),
});

export type ProveConfig = v.InferOutput<typeof ProveSchema>;
export type JunitRunner = v.InferOutput<typeof JunitRunnerSchema>;
