import { realpathSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import * as v from 'valibot';
import { ifExists } from '../../../ledger/errors.js';
import { parsedJson } from '../../base/lenient.js';
import { pathInside } from '../../base/paths.js';
import { namesIn, textAt } from '../../workspace/files.js';
import { foldersAbove, inUserTree, type Job, type Reported, type Runner, unexplained } from './runner.js';

const EventSchema = v.object({ Action: v.string(), Test: v.optional(v.string()), Output: v.optional(v.string(), '') });
const OUTCOMES: Record<string, Reported['outcome']> = { pass: 'passed', fail: 'failed', skip: 'skipped' };
/** A folder after `=>` or `use`, or by itself in a `use` block. */
const FOLDER = /(?<==>[ \t]*|^[ \t]*(?:use[ \t]+)?)(?:"([./][^"\n]*)"|((?:\.|\/(?!\/))\S*))/gm;

const testsIn = (text: string) => text.match(/(?<=^func )(?:Test|Example|Fuzz)(?!Main\()[^\s(]*/gm) ?? [];

/** The methods of a suite, which a function in any of the package's files runs. */
const METHOD = /^func \((?:\w+ )?\*?(\w+)[^)]*\) (Test\w*)/gm;
const methodsIn = (text: string) => [...text.matchAll(METHOD)].map(([, suite = '', name = '']) => ({ suite, name }));

/** Those that the platform and the toolchain set by themselves. */
const BUILT_IN_TAG =
  /^(?:go1\..*|cgo|gc|gccgo|race|unix|aix|android|darwin|dragonfly|\w+bsd|illumos|ios|js|linux|plan9|solaris|wasip1|windows|zos|386|amd64|arm(?:64)?|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm|goexperiment\..*)$/;

/** The tags that a file asks for. */
function tagsOf(text: string): string[] {
  const constraint = /^\/\/(?:go:build| \+build) (.*)/m.exec(text.split(/^package /m)[0] ?? '')?.[1] ?? '';
  const wanted = constraint.replace(/!(?:\([^)]*\)|[\w.]+)/g, '').match(/[\w.]+/g) ?? [];
  return wanted.filter((tag) => !BUILT_IN_TAG.test(tag));
}

/** The package's test functions that name one of a file's suites or, if none does, all of them. */
function startersOf({ root, file, text }: Job): string[] {
  const suites = methodsIn(text).map(({ suite }) => suite);
  if (suites.length === 0) return [];
  const folder = dirname(join(root, file));
  const functions = namesIn(folder)
    .filter((name) => name.endsWith('_test.go'))
    .flatMap((name) => textAt(join(folder, name))?.split(/^(?=func )/m) ?? []);
  const naming = functions.filter((one) => one.split(/\W+/).some((word) => suites.includes(word))).flatMap(testsIn);
  return naming.length > 0 ? naming : functions.flatMap(testsIn);
}

export const go: Runner = {
  name: 'go test',
  usesPackages: false,
  owns: ({ file, text }) => file.endsWith('_test.go') && testsIn(text).length + methodsIn(text).length > 0,

  command(job) {
    const names = new Set([...testsIn(job.text), ...startersOf(job)]);
    const tags = tagsOf(job.text);
    const GOWORK = process.env.GOWORK === 'off' ? 'off' : redirectModules(job);
    const argv = ['go', 'test', '-json', '-count=1', '-vet=off', '-timeout=0', `-run=^(${[...names].join('|')})$`];
    argv.push(...(tags.length > 0 ? [`-tags=${tags}`] : []), '.');
    return { argv, cwd: dirname(join(job.root, job.file)), env: { GOWORK } };
  },

  async read({ text }, execution) {
    const all = new Map<string, Reported & { detail: string }>();
    let printed = '';
    for (const line of execution.stdout.kept.toString().split('\n')) {
      const event = v.safeParse(EventSchema, parsedJson(line));
      if (!event.success) continue;
      const { Action, Test, Output } = event.output;
      if (Test === undefined) {
        printed += Output;
        continue;
      }
      const test = all.get(Test) ?? { chain: Test.split('/'), outcome: 'not-run', detail: '' };
      all.set(Test, test);
      test.outcome = OUTCOMES[Action] ?? test.outcome;
      if (!/^\s*(?:===|---) /.test(Output)) test.detail += Output;
    }
    // A subtest's failure is its parent's too.
    const failures = [...all].filter(([, { outcome }]) => outcome === 'failed');
    const tests = [...all].flatMap(([name, test]) =>
      failures.some(([one]) => one.startsWith(`${name}/`)) ? [] : test,
    );
    // A subtest's panic is printed after its parent's end.
    for (const test of tests) if (test.outcome === 'failed') test.detail ||= all.get(test.chain[0] ?? '')?.detail ?? '';
    // A suite also runs the methods of other files.
    const names = new Set([...testsIn(text), ...methodsIn(text).map(({ name }) => name)]);
    const isOfOtherFile = ({ chain: [, method = ''] }: Reported) => method.startsWith('Test') && !names.has(method);
    const own = methodsIn(text).length > 0 ? tests.filter((test) => !isOfOtherFile(test)) : tests;
    return { tests: own, trouble: unexplained(tests, execution) ? execution.stderr.tail + printed : undefined };
  },
};

/** Makes `go.mod` and `go.work` lead into the copy, or else to where they led. Returns the `go.work` to use. */
function redirectModules(job: Job): string {
  let workFile: string | undefined;
  for (const folder of foldersAbove(job)) {
    const home = inUserTree(job, folder);
    for (const name of ['go.mod', 'go.work']) {
      const copied = textAt(join(folder, name));
      // A go.work is often ignored.
      const text = copied ?? (name === 'go.work' ? textAt(join(home, name)) : undefined);
      const redirected = text?.replace(FOLDER, (whole, quoted, bare) => {
        const target = resolve(home, quoted ?? bare);
        const inside = pathInside(job.userTop, ifExists(() => realpathSync.native(target)) ?? target);
        const wanted = inside === undefined ? target : join(job.top, inside);
        return resolve(folder, quoted ?? bare) === wanted ? whole : JSON.stringify(wanted);
      });
      if (redirected === undefined) continue;
      if (name === 'go.work') workFile ??= join(folder, name);
      if (redirected === copied) continue;
      rmSync(join(folder, name), { force: true });
      writeFileSync(join(folder, name), redirected);
    }
  }
  return workFile ?? 'off';
}
