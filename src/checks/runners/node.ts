// `node --test`, read from its TAP. Its JUnit report leaves out a test that fails after its subtests have passed.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { once } from '../../base/memo.js';
import { textAt } from '../../workspace/files.js';
import { dependsOn, inPackage, loadingFlags, scriptRunnerOf } from './javascript.js';
import { type Reported, type Runner, unexplained } from './runner.js';

const POINT =
  /^( *)(not )?ok \d+ - ((?:\\.|[^\\#\n])*)(?:# (SKIP|TODO)\b.*)?\n\1 {2}---\n((?:(?!\1 {2}\.\.\.\n).*\n)*)/;
const ENTRY = new RegExp(`${POINT.source}|^( *)# Subtest: (.*)`, 'gm');
/** The other types are a hook's failure, a timeout or a cancellation. */
const OWN_FAILURE = /^(?:testCodeFailure|uncaughtException|unhandledRejection)$/;

const unescaped = (name: string) => name.trim().replace(/\\([\\#])/g, '$1');

/** From version 21 on, Node takes a path for a glob, in which no backslash escapes. */
function literal(path: string): string {
  const glob = path.replace(/[[(*?]/g, '[$&]').replaceAll('{', '?');
  return glob !== path && majorVersion() > 20 ? glob : path;
}

const majorVersion = once(() => Number.parseInt(String(spawnSync('node', ['--version']).stdout).slice(1), 10));

export const node: Runner = {
  name: 'node --test',
  usesPackages: true,
  owns: (site) => scriptRunnerOf(site) === 'node',

  command(job) {
    const { folder, flags } = loadingFlags(job, /\bnode\b.* --test(?!\S)/);
    const types = flags.length === 0 && /\.[cm]?tsx?$/.test(job.file) && dependsOn(job, 'tsx') ? ['--import=tsx'] : [];
    const report = ['--test-reporter=tap', `--test-reporter-destination=${job.report}`];
    const argv = ['node', ...flags, ...types, '--test', ...report, literal(join(job.root, job.file))];
    return { ...inPackage(job, argv), ...(folder && { cwd: folder }) };
  },

  async read(job, execution) {
    const tap = textAt(job.report);
    if (!tap) return undefined;
    const tests: Reported[] = [];
    const open: string[] = [];
    let trouble: string | undefined;
    for (const [, indent = '', not, name = '', directive, yaml = '', depth, subtest] of tap.matchAll(ENTRY)) {
      if (subtest !== undefined) {
        open.splice((depth ?? '').length / 4, Infinity, unescaped(subtest));
        continue;
      }
      const chain = [...open.slice(0, indent.length / 4), unescaped(name)];
      const value = (key: string) => new RegExp(`^${indent}  ${key}: '?(.*?)'?$`, 'm').exec(yaml)?.[1];
      const type = value('failureType') ?? '';
      // The file is a test of its own where it has crashed or has no tests.
      if (chain.length === 1 && unescaped(name).replaceAll('\\', '/').endsWith(job.file.replace(/.*\//, ''))) {
        if (not && (value('exitCode') !== undefined || type === 'hookFailed'))
          trouble = printedIn(tap) || errorIn(yaml);
        if (!not || trouble) continue;
      }
      if (value('type') === 'suite' || type === 'hookFailed') {
        const inside = tests.filter((one) => chain.every((part, at) => one.chain[at] === part));
        if (not && type !== 'subtestsFailed')
          for (const one of inside) Object.assign(one, unrun(one.chain, type, yaml));
        if (value('type') === 'suite') {
          if (not && type !== 'subtestsFailed' && inside.length === 0) tests.push(unrun(chain, type, yaml));
          continue;
        }
      }
      if (directive) tests.push({ chain, outcome: 'skipped' });
      else if (!not) tests.push({ chain, outcome: 'passed' });
      else if (OWN_FAILURE.test(type)) tests.push({ chain, outcome: 'failed', detail: errorIn(yaml) });
      else if (type !== 'subtestsFailed') tests.push(unrun(chain, type, yaml));
    }
    return { tests, trouble: trouble ?? (unexplained(tests, execution) ? printedIn(tap) : undefined) };
  },
};

const unrun = (chain: string[], type: string, yaml: string): Reported => ({
  chain,
  outcome: 'not-run',
  detail: `${type === 'hookFailed' ? 'a hook failed: ' : ''}${errorIn(yaml)}`,
});

/** The message, and then the frames as a stack has them. */
function errorIn(yaml: string): string {
  const [head = '', stack = ''] = yaml.split(/^ +stack: \|-\n/m);
  const message = /^ +error: (?:\|-\n)?(.*)/ms.exec(head)?.[1] ?? '';
  return `${message.trim().replace(/^(['"`])(.*)\1$/m, '$2')}\n${stack.replace(/^ +/gm, '    at ')}`;
}

/** What the file's process has printed, which is in comments. */
function printedIn(tap: string): string {
  const counts = /^(?:Subtest: |(?:tests|suites|pass|fail|cancelled|skipped|todo|duration_ms) [\d.]+$)/;
  return (tap.match(/(?<=^# ).*/gm) ?? []).filter((line) => !counts.test(line)).join('\n');
}
