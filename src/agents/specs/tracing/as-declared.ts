// Some runners' names can only be read with the source at hand. Here they become the files and chains that it declares.
import { posix } from 'node:path';
import { literally } from '../../../base/text.js';
import type { TestCase } from '../../../checks/reports/test-case.js';
import type { Declaration } from '../../../source/declarations.js';
import type { Suite } from './suite.js';

const FOLDERS = new Map([
  ['bin', 'src/bin'],
  ['example', 'examples'],
  ['bench', 'benches'],
]);

export async function asDeclared(suite: Suite, cases: TestCase[]): Promise<TestCase[]> {
  const found: TestCase[] = [];
  for (const one of cases) {
    if (one.fullName !== undefined) found.push(...(await parted(suite, one, one.fullName)));
    else if (one.binary !== undefined) found.push(await inCrate(suite, one, one.binary));
    else found.push(one.file === undefined && one.module !== undefined ? await inPackage(suite, one, one.module) : one);
  }
  return found;
}

/** Where Cargo looks for the first file of a binary. */
function rootsOf(target: string | undefined): string[] {
  if (target === undefined) return ['src/lib.rs'];
  const [name, kind = ''] = target.split('/').reverse();
  const stem = `${FOLDERS.get(kind) ?? 'tests'}/${name}`;
  return [`${stem}.rs`, `${stem}/main.rs`, ...(kind === 'bin' ? ['src/main.rs'] : [])];
}

/** A Rust test's first modules are the path of its file, and the others are declared in that file. */
async function inCrate(suite: Suite, one: TestCase, binary: string): Promise<TestCase> {
  const [crate = '', target] = binary.split('::');
  const folders = await suite.cratesCalled(crate);
  const roots = folders.flatMap((folder) => rootsOf(target).map((root) => posix.join(folder, root)));
  const exists = (path: string) => suite.filesEndingIn(path).includes(path);
  const root = roots.find(exists);
  if (root === undefined) return one;
  let placed = one;
  for (const depth of one.chain.keys()) {
    const stem = posix.join(posix.dirname(root), ...one.chain.slice(0, depth));
    const file = depth === 0 ? root : [`${stem}.rs`, `${stem}/mod.rs`].find(exists);
    if (file === undefined) continue;
    placed = { ...one, file, chain: one.chain.slice(depth) };
    if (await declares(suite, file, placed.chain)) break;
  }
  return placed;
}

/** Whether the file has that test, or one of which it is a case. */
async function declares(suite: Suite, file: string, names: string[]): Promise<boolean> {
  const declared = (await suite.declaredIn(file)) ?? [];
  return declared.some(({ kind, chain }) => kind === 'test' && chain.every((name, at) => name === names[at]));
}

/** A Java or Kotlin class is in the folder of its package. */
async function inPackage(suite: Suite, one: TestCase, module: string): Promise<TestCase> {
  const [outermost = '', ...inner] = one.chain;
  const stem = `${module.replace(/\.py$/, '')}/${outermost}`;
  const [file, ...others] = ['java', 'kt'].flatMap((extension) => suite.filesEndingIn(`${stem}.${extension}`));
  if (file === undefined) return one;
  const placed = others.length === 0 ? { ...one, file } : one;
  // TestNG reports a setup or a teardown under the name of its method, which is no test.
  const name = inner.at(-1) ?? '';
  if (one.outcome !== 'failed' || !/^\w+$/.test(name) || (await declares(suite, file, one.chain))) return placed;
  return { ...placed, chain: one.chain.slice(0, -1), why: `"${one.chain.join(' > ')}" failed` };
}

interface Reading {
  chain: string[];
  /** How much of the name the source spells out. */
  spelt: number;
}

const MOST_WORDS = 100;
const UNCLEAR = 'the report does not tell it from a test whose groups and title read the same';

/**
 * Parts a name such as "cart with tax rounds" into the groups and the title that the source declares. What has not passed
 * counts against each way to read the name. A pass counts only where one way is the best.
 */
async function parted(suite: Suite, one: TestCase, fullName: string): Promise<TestCase[]> {
  const words = fullName.split(' ');
  if (words.length > MOST_WORDS) return [one];
  const readings = await readingsEndingAt(suite, one, words, words.length);
  // A test with a computed title is known only by a group, which ends earlier in the name.
  for (let end = words.length - 1; end > 0 && !readings.some(({ spelt }) => spelt === words.length); end--)
    readings.push(...(await readingsEndingAt(suite, one, words, end)));
  if (readings.length === 0) return [one];
  const most = Math.max(...readings.map(({ spelt }) => spelt));
  const counted = readings.filter(({ spelt }) => spelt === most || (one.outcome !== 'passed' && most < words.length));
  const chains = [...new Map(counted.map(({ chain }) => [chain.join('\0'), chain])).values()];
  const isUnclear = one.outcome === 'passed' && chains.length > 1;
  return chains.map((chain) => (isUnclear ? { ...one, chain, outcome: 'in-doubt', why: UNCLEAR } : { ...one, chain }));
}

async function readingsEndingAt(suite: Suite, { file }: TestCase, words: string[], end: number): Promise<Reading[]> {
  const rest = end < words.length ? [words.slice(end).join(' ')] : [];
  const readings: Reading[] = [];
  for (let start = 0; start < end; start++) {
    const own = words.slice(start, end).join(' ');
    for (const declaration of await suite.called(own)) {
      if (rest.length > 0 && declaration.kind === 'test') continue;
      if (file !== undefined && posix.basename(file) !== posix.basename(declaration.path)) continue;
      const groups = groupsIn(words.slice(0, start).join(' '), declaration);
      if (!groups) continue;
      const spelt = [...groups.filter((_, at) => !declaration.computed[at]), own].join(' ').split(' ').length;
      readings.push({ chain: [...groups, own, ...rest], spelt });
    }
  }
  return readings;
}

/** The names of the groups around a declaration, if they can make up this text. */
function groupsIn(text: string, { chain, computed }: Declaration): string[] | undefined {
  const groups = chain.slice(0, -1);
  if (!computed.includes(true)) return groups.join(' ') === text ? groups : undefined;
  // Between two computed names any space is as good as another, so the first is taken.
  const patterns = groups.map((name, at) => {
    if (computed[at]) return computed[at + 1] ? '(\\S+)' : '(.+)';
    return `(${literally(name)})`;
  });
  return new RegExp(`^${patterns.join(' ')}$`, 's').exec(text)?.slice(1);
}
