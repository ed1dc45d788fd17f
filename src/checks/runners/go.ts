import { realpathSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import * as v from 'valibot';
import { ifExists } from '../../../ledger/errors.js';
import { parsedJson } from '../../base/lenient.js';
import { pathInside } from '../../base/paths.js';
import { textAt } from '../../workspace/files.js';
import { foldersAbove, inUserTree, type Job, type Reported, type Runner, unexplained } from './runner.js';

const EventSchema = v.object({ Action: v.string(), Test: v.optional(v.string()), Output: v.optional(v.string(), '') });
const OUTCOMES: Record<string, Reported['outcome']> = { pass: 'passed', fail: 'failed', skip: 'skipped' };
/** A folder after `=>` or `use`, or by itself in a `use` block. */
const FOLDER = /(?<==>[ \t]*|^[ \t]*(?:use[ \t]+)?)(?:"([./][^"\n]*)"|((?:\.|\/(?!\/))\S*))/gm;

const testsIn = (text: string) => text.match(/(?<=^func )(?:Test|Example|Fuzz)(?!Main\()[^\s(]*/gm) ?? [];

export const go: Runner = {
  name: 'go test',
  usesPackages: false,
  owns: ({ file, text }) => file.endsWith('_test.go') && testsIn(text).length > 0,

  command(job) {
    const names = new Set(testsIn(job.text));
    const GOWORK = process.env.GOWORK === 'off' ? 'off' : redirectModules(job);
    const argv = ['go', 'test', '-json', '-count=1', '-vet=off', '-timeout=0', `-run=^(${[...names].join('|')})$`, '.'];
    return { argv, cwd: dirname(join(job.root, job.file)), env: { GOWORK } };
  },

  async read(_, execution) {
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
    return { tests, trouble: unexplained(tests, execution) ? execution.stderr.tail + printed : undefined };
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
