// CRAP, complexity² × (1 − coverage)³ + complexity, of each function that a workflow has written or changed.
import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { ifExists } from '../../../ledger/errors.js';
import { SOURCE_LIMIT } from '../../base/limits.js';
import { failed, notRun, type Outcome, passed } from '../../base/outcome.js';
import { pathInside } from '../../base/paths.js';
import { sample } from '../../base/wording.js';
import type { Step } from '../../changes/steps.js';
import { requiredPassed, runCommands } from '../../checks/commands.js';
import type { Supervision } from '../../checks/execute.js';
import { type FileCoverage, parseLcov } from '../../checks/reports/lcov.js';
import { type FunctionShape, functionsIn } from '../../source/complexity.js';
import { familyOf, languageOf } from '../../source/languages.js';
import { isData } from '../../source/role.js';
import { textIfReadable } from '../../source/text.js';
import { readFile } from '../../workspace/files.js';
import type { Workspace } from '../../workspace/workspace.js';
import { classifier, stepsOf } from './change.js';
import type { NewEvent } from './events.js';
import type { Flow } from './flow.js';

const MOST_CRAP = 8;
const USUAL_REPORT = 'coverage/lcov.info';

type Changed = FunctionShape & { file: string };
type Coverage = Map<string, FileCoverage>;
type Score = ReturnType<typeof scoreOf>;

/** `details` has the functions above the limit. */
type Measured = Outcome & { parts?: Pick<NewEvent, 'commands'>; details?: { crap: number; functions: Score[] } };

/** What the reviewer has `reported` counts only where something cannot be measured, and only against the change. */
export async function checkCrap(
  flow: Flow,
  reported: number | null | undefined,
  supervision: Supervision,
): Promise<Measured> {
  const { functions, unparsed } = await changedFunctions(flow);
  const { coverage, fault, parts } = functions.length > 0 ? await freshCoverage(flow, supervision) : {};
  if (fault) return { ...fault, parts };
  const scores = functions.map((one) => scoreOf(one, coverage)).sort((a, b) => b.crap - a.crap);
  const [worst] = scores;
  const above = scores.filter(({ crap }) => crap > MOST_CRAP);
  if (worst && above.length > 0) {
    const why = `CRAP is above ${MOST_CRAP} in ${sample(above.map(describe))}. Test more of each, or split it`;
    return { ...failed(why), parts, details: { crap: worst.crap, functions: above } };
  }
  const uncovered = scores.filter((score) => score.coverage === null).map(({ file }) => file);
  const unmeasured = [...new Set([...uncovered, ...unparsed])];
  if ((!worst || unmeasured.length > 0) && (reported ?? 0) > MOST_CRAP)
    return { ...failed(`the reported CRAP is ${reported}, above ${MOST_CRAP}`), parts };
  if (unmeasured.length === 0)
    return { ...passed(worst ? `the highest CRAP is in ${describe(worst)}` : 'no function has changed'), parts };
  return { ...passed(`CRAP was not measured in ${sample(unmeasured)}, for want of coverage or a grammar`), parts };
}

function describe({ name, file, line, complexity, coverage, crap }: Score): string {
  const covered = coverage === null ? 'coverage not known' : `${Math.round(coverage * 100)}% covered`;
  return `${name} at ${file}:${line} (${crap}: complexity ${complexity}, ${covered})`;
}

async function changedFunctions(flow: Flow): Promise<{ functions: Changed[]; unparsed: string[] }> {
  const purposeOf = classifier(flow.state);
  const shapesOf = async (version: Step['before']) => {
    const text = version && textIfReadable(version.path, (await version.content())?.bytes);
    return text && functionsIn(text);
  };
  const functions: Changed[] = [];
  const unparsed: string[] = [];
  const known = new Set<string>();
  for (const { path, before, after } of await stepsOf(flow)) {
    if (purposeOf(path) !== 'code' || flow.workspace.kindOf(path) === 'generated') continue;
    const [old = [], now] = [await shapesOf(before), await shapesOf(after)];
    if (after && !now && languageOf(path, '') && !isData(path)) unparsed.push(path);
    for (const { tokens } of old) known.add(tokens.join(' '));
    // No test can bring such a function under the limit, so to touch it is free while it does not grow.
    const isInherited = ({ name, complexity }: FunctionShape) =>
      old.some((one) => one.name === name && one.complexity > MOST_CRAP && one.complexity >= complexity);
    for (const shape of now ?? []) if (!isInherited(shape)) functions.push({ ...shape, file: path });
  }
  return { functions: functions.filter(({ tokens }) => !known.has(tokens.join(' '))), unparsed };
}

/** A report that merely lies there may be stale or made up, so the commands run again and must write it. */
async function freshCoverage(
  { workspace, state }: Flow,
  supervision: Supervision,
): Promise<{ coverage?: Coverage; fault?: Outcome; parts?: Measured['parts'] }> {
  const named = state.config.workflow.coverage;
  const { absolute, name } = workspace.fileAt(named ?? USUAL_REPORT);
  const written = () => ifExists(() => statSync(absolute, { bigint: true }).ctimeNs);
  const before = written();
  if (named === undefined && before === undefined) return {};
  const parts = { commands: await runCommands(workspace, state.config.commands, supervision) };
  const ran = requiredPassed(parts.commands);
  if (ran.outcome === 'failed') return { fault: ran, parts };
  const text = written() === before ? undefined : readFile(absolute, name, SOURCE_LIMIT)?.toString();
  const coverage = parseLcov(text ?? '', (path) => fileMeant(workspace, absolute, path));
  if (coverage.size > 0) return { coverage, parts };
  if (named === undefined) return { parts };
  const why = text === undefined ? `the commands have not written ${name}` : `${name} covers no file of this project`;
  return { fault: notRun(why), parts };
}

/** A relative path starts where the tests ran, which is one of the folders around the report. */
function fileMeant({ root }: Workspace, report: string, written: string): string | undefined {
  for (let folder = dirname(report); ; folder = dirname(folder)) {
    const absolute = resolve(folder, written);
    if (existsSync(absolute)) return pathInside(root, absolute);
    if (folder.length <= root.length) return undefined;
  }
}

/** `coverage` is null where it was not measured. `crap` is then the least that it can be. */
function scoreOf(shape: Changed, all: Coverage | undefined) {
  const { file, line, name, complexity } = shape;
  const coverage = all ? coverageOf(shape, all) : null;
  const crap = complexity ** 2 * (1 - (coverage ?? 1)) ** 3 + complexity;
  return { file, line, name, complexity, coverage, crap: Math.ceil(crap * 100 - 1e-9) / 100 };
}

function coverageOf({ file, line, lines }: Changed, all: Coverage): number | null {
  const own = all.get(file);
  // Many tools leave out a file that no test has loaded. Of another language they know nothing.
  const family = (path: string) => familyOf(languageOf(path, ''));
  if (!own) return [...all.keys()].some((path) => family(path) === family(file)) ? 0 : null;
  if (own.called.get(line) === false) return 0;
  const runnable = [...lines].filter((one) => own.lines.has(one));
  // The first line runs when the function is defined.
  const body = runnable.length > 1 ? runnable.filter((one) => one !== line) : runnable;
  return body.length && body.filter((one) => own.lines.get(one)).length / body.length;
}
