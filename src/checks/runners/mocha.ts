import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { parsedJson } from '../../base/lenient.js';
import { textAt } from '../../workspace/files.js';
import { inPackage, loadingFlags, scriptRunnerOf } from './javascript.js';
import { type Reported, type Runner, unexplained } from './runner.js';

const Tests = v.array(
  v.object({ title: v.string(), fullTitle: v.string(), file: v.nullish(v.string()), detail: v.string() }),
);
const ReportSchema = v.object({ passes: Tests, pending: Tests, failures: Tests });
const NO_TEST = /^"(?:before|after) (?:all|each)" hook|^Uncaught error outside test suite/;

type Entry = v.InferOutput<typeof Tests>[number];

const groupsOf = ({ title, fullTitle }: Entry) => fullTitle.slice(0, fullTitle.length - title.length).trim();

/** Mocha's own reporters take their options from the project's config, which may send a report anywhere. */
const reporterFor = (report: string) => `module.exports = function (runner) {
  const lists = { passes: [], pending: [], failures: [] };
  for (const [event, list] of Object.entries({ pass: lists.passes, pending: lists.pending, fail: lists.failures }))
    runner.on(event, (test, err) => list.push({
      title: test.title, fullTitle: test.fullTitle(), file: test.file,
      detail: String((err && (err.stack || err.message)) || ''),
    }));
  runner.on('end', () => require('fs').writeFileSync(${JSON.stringify(report)}, JSON.stringify(lists)));
};`;

export const mocha: Runner = {
  name: 'mocha',
  usesPackages: true,
  owns: (site) => scriptRunnerOf(site) === 'mocha',

  command(job) {
    const { flags } = loadingFlags(job, /\bmocha\b/);
    const reporter = join(job.own, 'reporter.cjs');
    writeFileSync(reporter, reporterFor(job.report));
    const argv = ['mocha', ...flags, `--reporter=${reporter}`, '--no-bail', '--exit', join(job.root, job.file)];
    return inPackage(job, argv);
  },

  async read(job, execution) {
    const report = v.safeParse(ReportSchema, parsedJson(textAt(job.report)));
    if (!report.success) return undefined;
    const { passes, pending, failures } = report.output;
    const outer = failures.filter(({ title }) => NO_TEST.test(title));
    // The config's `spec` adds other files.
    const own = (all: Entry[], outcome: Reported['outcome']) =>
      all.flatMap((one): Reported | [] => {
        if (outer.includes(one) || (one.file && one.file !== join(job.root, job.file))) return [];
        const chain = [...(groupsOf(one) ? [groupsOf(one)] : []), one.title];
        const hook = outer.find((failure) => one.fullTitle.startsWith(groupsOf(failure)));
        if (hook) return { chain, outcome: 'not-run', detail: `${hook.title} failed: ${hook.detail}` };
        // The lists do not say which of two tests of one name is which.
        const hasSkippedTwin = pending.some(({ fullTitle }) => fullTitle === one.fullTitle);
        return { chain, outcome: hasSkippedTwin ? 'skipped' : outcome, detail: one.detail };
      });
    const tests = [...own(passes, 'passed'), ...own(failures, 'failed'), ...own(pending, 'skipped')];
    const [first] = outer;
    if (first && tests.length === 0) return { tests, trouble: `${first.title} failed: ${first.detail}` };
    const isTroubled = failures.length === 0 && unexplained(tests, execution);
    return { tests, trouble: isTroubled ? execution.stderr.tail : undefined };
  },
};
