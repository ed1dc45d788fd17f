// A runner of the config's, and what it shares with pytest: a JUnit report.
import { readdirSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { ifExists, WitnessError } from '../../../ledger/errors.js';
import { matcher } from '../../config/patterns.js';
import type { JunitRunner } from '../../config/prove.js';
import { readReport } from '../reports/junit.js';
import type { TestCase } from '../reports/test-case.js';
import { inPackage } from './javascript.js';
import { type Reading, type Reported, type Runner, unexplained } from './runner.js';

type Failure = NonNullable<TestCase['written']>['failures'][number];

/** The format has no mark for a hook, so its name in the stack has to do. */
const IN_HOOK = /\b(?:set_?up|tear_?down|(?:before|after)[ _]?(?:each|all|class))|RunBefores|RunAfters|hookFailed/i;

export const isOfHook = ({ message, text }: Failure) => IN_HOOK.test(message + text);

export function configured({ files, argv, report }: JunitRunner): Runner {
  const matches = matcher(files);
  return {
    name: argv[0] ?? '',
    usesPackages: true,
    owns: ({ file }) => matches(file),

    command(job) {
      const words: Record<string, string> = { file: job.file, name: posix.parse(job.file).name, report: job.report };
      const filled = argv.map((word) => word.replace(/\{(file|name|report)\}/g, (_, key) => words[key] ?? ''));
      return { ...inPackage(job, filled), cwd: job.root };
    },

    async read(job, execution) {
      const path = report === undefined ? job.report : join(job.root, report);
      const reading = await readJunit(path, isOfHook);
      if (!reading || !unexplained(reading.tests, execution)) return reading;
      return { ...reading, trouble: reading.trouble ?? execution.stderr.tail };
    },
  };
}

/** `path` is a report or a folder of them. */
export async function readJunit(path: string, isOfHook: (failure: Failure) => boolean): Promise<Reading | undefined> {
  const stats = ifExists(() => statSync(path));
  if (!stats) return undefined;
  const names = stats.isDirectory() ? readdirSync(path).filter((name) => name.endsWith('.xml')) : [''];
  const cases: TestCase[] = [];
  try {
    for (const name of names.sort())
      cases.push(...(await readReport({ absolute: join(path, name), name: name || 'the report' }, { verbatim: true })));
  } catch (error) {
    if (error instanceof WitnessError) return { tests: [], trouble: error.message };
    throw error;
  }
  const detailOf = ({ written }: TestCase) =>
    written?.failures.map(({ message, text }) => `${message}\n${text}`).join('\n');
  const tests = cases
    .filter(({ chain }) => chain.length > 0)
    .map((one): Reported => {
      const { name = '', failures = [] } = one.written ?? {};
      const hasParameters = name.startsWith(one.chain.at(-1) ?? '') && !name.includes(' > ');
      const chain = one.fullName ? [one.fullName] : hasParameters ? [...one.chain.slice(0, -1), name] : one.chain;
      if (one.outcome === 'passed') return { chain, outcome: 'passed' };
      if (one.outcome === 'not-run') return { chain, outcome: 'skipped' };
      if (one.outcome === 'in-doubt' || one.why)
        return { chain, outcome: 'not-run', detail: one.why ?? 'the report has a failure that may be its own' };
      if (failures.some(isOfHook)) return { chain, outcome: 'not-run', detail: `a hook failed: ${detailOf(one)}` };
      return { chain, outcome: 'failed', detail: detailOf(one) };
    });
  const unloaded = cases.find(({ chain }) => chain.length === 0);
  return { tests, trouble: unloaded && detailOf(unloaded) };
}
