// What the reports say of the tests that a reference resolves to. Where they may mean another test, it has not run.
import { posix } from 'node:path';
import { groupBy } from '../../../base/collections.js';
import { memoized } from '../../../base/memo.js';
import { failed, notRun, type Outcome, passed } from '../../../base/outcome.js';
import type { TestCase } from '../../../checks/reports/test-case.js';
import type { Declaration } from '../../../source/declarations.js';
import type { Resolution, Suite } from './suite.js';

const ABSENT = notRun('it is not in the report');
const AMBIGUOUS = notRun('the report does not tell it from a test of the same name elsewhere');

/** As vitest joins the names, since its report does not tell that separator from the same in a title. */
const keyOf = (chain: string[]) => chain.join(' > ');

/** Whether a report may give the declaration these names. */
function fits({ chain, computed }: Declaration, names: string[]): boolean {
  if (!computed.includes(true)) return keyOf(chain) === keyOf(names);
  return chain.length === names.length && chain.every((name, at) => computed[at] || name === names[at]);
}

/** A failure outranks what did not run, and nothing is no pass. */
export function worstOf(outcomes: Outcome[]): Outcome {
  const first = (kind: Outcome['outcome']) => outcomes.find(({ outcome }) => outcome === kind);
  return first('failed') ?? first('not-run') ?? first('passed') ?? ABSENT;
}

function outcomeOf({ outcome, chain, file, why }: TestCase): Outcome {
  const name = `"${chain.join(' > ') || file}"`;
  if (outcome === 'passed') return passed('it passed');
  if (outcome === 'in-doubt')
    return notRun(why ?? `the report counts a failure that it does not name, perhaps around ${name}`);
  return outcome === 'failed' ? failed(why ?? `${name} failed`) : notRun(`${name} was skipped`);
}

/** The function that it returns gives the outcome of what a reference has resolved to. */
export function resultsIn(suite: Suite, all: TestCase[]) {
  const keyed = all.flatMap((one) => one.chain.map((_, at) => ({ one, chain: one.chain.slice(0, at + 1) })));
  /** Each case under its own chain and under that of each group around it. */
  const byKey = groupBy(keyed, ({ chain }) => keyOf(chain));
  const allChains = [...byKey.values()].map(([first]) => first?.chain ?? []);
  const chainsByName = groupBy(allChains, (chain) => chain.at(-1));
  const byFileName = groupBy(all, ({ file, module }) => posix.basename(file ?? module ?? ''));
  /** The failures of whole files. */
  const allCrashes = all.filter(
    ({ outcome, file, chain }) => outcome === 'failed' && file?.endsWith(chain.join().replaceAll('\\', '/')),
  );

  /** A case that names no file may be in any. */
  function mayBeIn({ file, module }: TestCase, path: string): boolean {
    const said = file ?? (path.endsWith('.py') ? module : undefined);
    if (said === undefined) return module === undefined || !/\.[cm]?[jt]sx?$/.test(path);
    return filesMeant(said).includes(path);
  }

  const filesMeant = memoized(Infinity, (said) => {
    if (!/^(?:\/|[A-Za-z]:|\.\.\/)/.test(said)) return suite.filesEndingIn(said);
    // An absolute path is that of the machine which ran the tests.
    const parts = said.split('/');
    const endings = parts.map((_, at) => parts.slice(at).join('/'));
    return endings.filter((ending) => suite.filesEndingIn(ending).includes(ending)).slice(0, 1);
  });

  function under(chain: string[], path: string): TestCase[] {
    return (byKey.get(keyOf(chain)) ?? []).map(({ one }) => one).filter((one) => mayBeIn(one, path));
  }

  /** A group has passed only if each test in it is in the report. */
  async function ofGroup(group: Declaration): Promise<Outcome> {
    const { path, chain, kind } = group;
    const declared = kind === 'test' ? [] : ((await suite.declaredIn(path)) ?? []);
    const inner = declared.filter((one) => one.kind === 'test' && chain.every((name, at) => one.chain[at] === name));
    return worstOf(await Promise.all([group, ...inner].map(ofDeclaration)));
  }

  /** The names under which the reports have it: as declared, joined with spaces as some runners do, or as computed. */
  async function reportedAs(declaration: Declaration): Promise<string[][]> {
    const { path, chain, computed } = declaration;
    if (under(chain, path).length > 0) return [chain];
    const possible = computed.includes(true) ? (chainsByName.get(chain.at(-1)) ?? []) : [];
    const found: string[][] = [];
    for (const names of [[chain.join(' ')], ...possible.filter((names) => fits(declaration, names))]) {
      const cases = under(names, path);
      const owns = (other: Declaration) =>
        keyOf(other.chain) === keyOf(names) && cases.some((one) => mayBeIn(one, other.path));
      if (cases.length > 0 && !(await suite.called(names.at(-1) ?? '')).some(owns)) found.push(names);
    }
    return found.length > 0 ? found : [chain];
  }

  async function ofDeclaration(declaration: Declaration): Promise<Outcome> {
    const chains = await reportedAs(declaration);
    return worstOf(await Promise.all(chains.map((chain) => ofChain(declaration, chain))));
  }

  async function ofChain(declaration: Declaration, chain: string[]): Promise<Outcome> {
    const { path, kind } = declaration;
    const cases = under(chain, path);
    // A hook that fails is reported as a case with the name of its group.
    const hooks = chain
      .slice(1)
      .map((_, at) => chain.slice(0, at + 1))
      .flatMap((outer) =>
        under(outer, path).filter((one) => one.outcome === 'failed' && keyOf(one.chain) === keyOf(outer)),
      );
    const crashes = allCrashes.filter((one) => mayBeIn(one, path));
    const outcome = worstOf([...cases, ...hooks, ...crashes].map(outcomeOf));
    if (outcome.outcome !== 'passed') return outcome;
    // jest-junit writes a test that is still to do as one that has passed.
    if (declaration.isPlanned) return notRun(`"${keyOf(chain)}" is still to do`);
    // Node writes an empty group as a test that has passed.
    if (kind === 'group' && cases.every((one) => keyOf(one.chain) === keyOf(chain)))
      return notRun('the report has no test in that group');
    const isGuessed = declaration.computed.includes(true) && keyOf(chain) !== keyOf(declaration.chain);
    const namesakes = (await suite.called(declaration.chain.at(-1) ?? '')).filter(
      (other) =>
        (isGuessed ? other !== declaration : other.path !== path) &&
        (keyOf(other.chain) === keyOf(declaration.chain) || (isGuessed && fits(other, chain))) &&
        cases.every((one) => mayBeIn(one, other.path)),
    );
    const runs = groupBy(cases, (one) => `${one.report}\0${keyOf(one.chain)}`);
    return [...runs.values()].some(({ length }) => length > namesakes.length) ? outcome : AMBIGUOUS;
  }

  const ofFile = memoized(Infinity, async (path): Promise<Outcome> => {
    const tests = ((await suite.declaredIn(path)) ?? []).filter(({ kind }) => kind === 'test');
    const cases = (byFileName.get(posix.basename(path)) ?? []).filter((one) => mayBeIn(one, path));
    if (cases.length === 0) return ofUnnamedFile(tests);
    const isShared = cases.every(({ file, module }) => filesMeant(file ?? module ?? '').length > 1);
    const names = new Set(cases.flatMap(({ chain }) => chain));
    // Of two tests with one title, the report may have only one.
    const unseen = [...groupBy(tests, ({ chain }) => chain.at(-1) ?? '')].flatMap(([name, same]) =>
      same.filter(({ isPlanned }) => isShared || isPlanned || same.length > 1 || !names.has(name)),
    );
    const outcomes = await Promise.all(unseen.map(ofDeclaration));
    return worstOf([...cases.map(outcomeOf), ...outcomes, ...(isShared && tests.length === 0 ? [AMBIGUOUS] : [])]);
  });

  /** Node 20 names no files, so a file is known by its tests. One with a computed name may be in any file. */
  async function ofUnnamedFile(tests: Declaration[]): Promise<Outcome> {
    const outcome = worstOf(await Promise.all(tests.map(ofDeclaration)));
    if (outcome.outcome !== 'passed') return outcome;
    for (const one of all.filter(({ outcome, file }) => outcome !== 'passed' && !file)) {
      if ((await suite.called(one.chain.at(-1) ?? '')).length === 0)
        return notRun(`${outcomeOf(one).why}, and the report does not say in which file`);
    }
    return outcome;
  }

  return async (found: Exclude<Resolution, { why: string }>): Promise<Outcome> =>
    worstOf(await Promise.all('files' in found ? found.files.map(ofFile) : found.declarations.map(ofGroup)));
}
