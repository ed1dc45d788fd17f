// jest, and vitest, whose JSON report has the same form.
import { join } from 'node:path';
import * as v from 'valibot';
import { parsedJson } from '../../base/lenient.js';
import { textAt } from '../../workspace/files.js';
import { inPackage, loadingFlags, scriptRunnerOf } from './javascript.js';
import { type Reported, type Runner, unexplained } from './runner.js';

const TestSchema = v.object({
  ancestorTitles: v.array(v.string()),
  title: v.string(),
  status: v.string(),
  failureMessages: v.nullish(v.array(v.string()), []),
});
const FileSchema = v.object({
  name: v.string(),
  message: v.nullish(v.string()),
  assertionResults: v.array(TestSchema),
});
const ReportSchema = v.object({ testResults: v.array(FileSchema) });

export const jest: Runner = {
  name: 'jest',
  usesPackages: true,
  blursHooks: true,
  owns: (site) => scriptRunnerOf(site) === 'jest',

  command(job) {
    // With --ci it writes no snapshot, and so cannot pass by one that it has just made.
    const flags = ['--ci', '--coverage=false', '--watchman=false', '--bail=0', '--json', `--outputFile=${job.report}`];
    const argv = ['jest', ...flags, '--runTestsByPath'];
    const modules = loadingFlags(job, /\bjest\b/).flags.filter((flag) => flag === '--experimental-vm-modules');
    const NODE_OPTIONS = [process.env.NODE_OPTIONS ?? '', ...modules].join(' ');
    return inPackage(job, [...argv, join(job.root, job.file)], { NODE_OPTIONS });
  },

  async read(job, execution) {
    const report = v.safeParse(ReportSchema, parsedJson(textAt(job.report)));
    if (!report.success) return undefined;
    // To vitest a path is a filter, which other files may match too.
    const files = report.output.testResults.filter(({ name }) => join(name) === join(job.root, job.file));
    const tests = files
      .flatMap(({ assertionResults }) => assertionResults)
      .map(({ ancestorTitles, title, status, failureMessages }): Reported => {
        const outcome = status === 'passed' || status === 'failed' ? status : 'skipped';
        return { chain: [...ancestorTitles.filter(Boolean), title], outcome, detail: failureMessages.join('\n') };
      });
    const isTroubled = unexplained(tests, execution);
    return { tests, trouble: isTroubled ? files[0]?.message || execution.stderr.tail : undefined };
  },
};

export const vitest: Runner = {
  ...jest,
  name: 'vitest',
  owns: (site) => scriptRunnerOf(site) === 'vitest',

  command(job) {
    const flags = ['--coverage.enabled=false', '--allowOnly', '--reporter=json', `--outputFile=${job.report}`];
    const argv = ['vitest', 'run', join(job.root, job.file), ...flags];
    // In CI it writes no snapshot, and so cannot pass by one that it has just made.
    return inPackage(job, argv, { CI: process.env.CI || 'true' });
  },
};
