// Resolves a test reference against the working tree. Each file is parsed once, however many specs name it.
import { posix } from 'node:path';
import { groupBy } from '../../../base/collections.js';
import { memoized, once } from '../../../base/memo.js';
import { normalizePath } from '../../../base/paths.js';
import { type Declaration, declarationsIn, possibleNamesIn } from '../../../source/declarations.js';
import { Source } from '../../../source/source.js';
import { textIfReadable } from '../../../source/text.js';
import { readIfReadable } from '../../../workspace/tree.js';
import type { Workspace } from '../../../workspace/workspace.js';
import { byEnding, codebaseOf } from '../codebase.js';

/** Whole files, or tests and groups in them; or why there are none. */
export type Resolution = { files: string[] } | { declarations: Declaration[] } | { why: string };

const DATA = /\.(?:json[lc5]?|xml|snap|csv|tsv|html?|svg|png|jpe?g|gif|toml|ini|lock)$/i;
const PACKAGE_NAME = /^\[package\].*\r?\n(?:(?!\[).*\r?\n)*?name *= *["']([\w-]+)/m;
const PATH_AND_NAME = /^([^:>›#]{1,1000}?\.[A-Za-z]\w{0,9})(?::\d+(?:-\d+)?|#L\d+)?(?:$|(?: ?(?:::|[>›#]) ?|: ?)(.+))/s;

export type Suite = Awaited<ReturnType<typeof suiteOf>>;

/** `specs` are no part of it, whatever they are called. */
export async function suiteOf(workspace: Workspace, specs?: string[]) {
  const { code } = await codebaseOf(workspace, specs);
  const paths = code.filter((path) => !DATA.test(path));
  const filesEndingIn = byEnding(paths);
  const sourceAt = async (path: string) => textIfReadable(path, await readIfReadable(workspace.tree, path));
  /** Undefined where the file is not there. */
  const declaredIn = memoized(Infinity, async (path): Promise<Declaration[] | undefined> => {
    const source = await sourceAt(path);
    return source && Source.ask(source, declarationsIn);
  });

  const crates = once(async () => {
    const manifests = code.filter((path) => posix.basename(path) === 'Cargo.toml');
    const names = new Map<string, string | undefined>();
    for (const path of manifests) names.set(path, PACKAGE_NAME.exec((await sourceAt(path))?.text ?? '')?.[1]);
    return groupBy(manifests, (path) => names.get(path));
  });
  /** The folders of the Rust packages that have this name. */
  const cratesCalled = async (name: string) => (await crates()).get(name)?.map(posix.dirname) ?? [];

  /** The test files that may declare each name, so that only those are tokenized. Rust has its tests among the sources. */
  const filesByName = once(async () => {
    const names: { name: string; path: string }[][] = [];
    for (const path of paths) {
      const source = (workspace.kindOf(path) === 'test' || path.endsWith('.rs')) && (await sourceAt(path));
      if (source) names.push([...new Set(possibleNamesIn(source))].map((name) => ({ name, path })));
    }
    return groupBy(names.flat(), ({ name }) => name);
  });

  /** The declarations of all test files that have this as their own name. */
  const called = memoized(Infinity, async (name) => {
    const files = (await filesByName()).get(name)?.map(({ path }) => path);
    return calledIn(name, files ?? []);
  });

  async function calledIn(name: string, files: string[]): Promise<Declaration[]> {
    const found: Declaration[][] = [];
    for (const path of files) found.push((await byNameIn(path)).get(name) ?? []);
    return found.flat();
  }

  const byNameIn = memoized(Infinity, async (path) => groupBy((await declaredIn(path)) ?? [], ownName));

  /** A path starts at the root or at the spec, or is the end of a file's path. */
  async function resolve(reference: string, spec: string): Promise<Resolution> {
    const [, typed, name] = PATH_AND_NAME.exec(reference) ?? [];
    const files = await testFiles(typed ?? reference, spec);
    if (files.length > 0) {
      if (name === undefined) return { files };
      const declarations = await named(name, (own) => calledIn(own, files));
      return declarations.length > 0 ? { declarations } : { why: `${typed} declares no such test` };
    }
    const declarations = await named(reference, called);
    if (declarations.length > 0) return { declarations };
    const isPath = typed !== undefined && (name !== undefined || typed.includes('/'));
    return { why: isPath ? `${typed} is no test file in this tree` : 'no test file has or declares that name' };
  }

  async function testFiles(typed: string, spec: string): Promise<string[]> {
    const slashed = typed.replaceAll('\\', '/');
    const [fromRoot, fromSpec] = [normalizePath(slashed.replace(/^\//, '')), posix.join(posix.dirname(spec), slashed)];
    const found = fromRoot === undefined ? [] : filesEndingIn(fromRoot);
    const candidates = found.length > 0 ? found : filesEndingIn(fromSpec).filter((path) => path === fromSpec);
    const files: string[] = [];
    for (const path of candidates) {
      const declared = await declaredIn(path);
      // A script among the tests is a test as a whole, and declares none.
      const isTestFile = workspace.kindOf(path) === 'test' || declared?.some(({ kind }) => kind === 'test');
      if (declared && isTestFile) files.push(path);
    }
    return files;
  }

  return { filesEndingIn, declaredIn, cratesCalled, called, resolve };
}

const ownName = ({ chain }: Declaration) => chain.at(-1);

/** A title may hold any separator, so the name is first taken whole. */
async function named(name: string, called: (name: string) => Promise<Declaration[]>): Promise<Declaration[]> {
  const plain = name.replace(/\(\)$/, '');
  for (const parts of [[name], name.split(/ [>›] |::/), plain.split(/::|[.#]/)]) {
    const found = (await called(parts.at(-1) ?? '')).filter((one) => isWithin(parts.slice(0, -1), one));
    if (found.length > 0) return found;
  }
  return [];
}

/** Whether these folders, modules and groups are around it, in this order. */
function isWithin(outer: string[], { path, chain }: Declaration): boolean {
  const around = [...path.replace(/\.\w+$/, '').split('/'), ...chain.slice(0, -1)];
  let at = 0;
  return outer.every((part) => {
    at = around.indexOf(part, at) + 1;
    return at > 0;
  });
}
