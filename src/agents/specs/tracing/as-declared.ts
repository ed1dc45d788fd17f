// Some runners' names can only be read with the source at hand. Here they become the files and chains that it declares.
import { posix } from 'node:path';
import type { TestCase } from '../../../checks/reports/test-case.js';
import { parted } from './full-names.js';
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
