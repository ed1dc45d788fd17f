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
import { byEnding, type Codebase } from '../codebase.js';

/** Whole files, or tests and groups in them; or why there are none. */
export type Resolution = { files: string[] } | { declarations: Declaration[] } | { why: string };

const DATA = /\.(?:json[lc5]?|xml|snap|csv|tsv|html?|svg|png|jpe?g|gif|toml|ini|lock)$/i;
const PACKAGE_NAME = /^\[package\].*\r?\n(?:(?!\[).*\r?\n)*?name *= *["']([\w-]+)/m;
const PATH_AND_NAME = /^([^:>›#]{1,1000}?\.[A-Za-z]\w{0,9})(?::\d+(?:-\d+)?|#L\d+)?(?:$|(?: ?(?:::|[>›#]) ?|: ?)(.+))/s;

export class Suite {
  readonly filesEndingIn: (ending: string) => string[];
  /** Undefined where the file is not there. */
  readonly declaredIn: (path: string) => Promise<Declaration[] | undefined>;
  /** The folders of the Rust packages that have this name. */
  readonly cratesCalled: (name: string) => Promise<string[]>;
  readonly #workspace: Workspace;
  readonly #paths: string[];

  constructor(workspace: Workspace, codebase: Codebase) {
    this.#workspace = workspace;
    this.#paths = codebase.code.filter((path) => !DATA.test(path));
    this.filesEndingIn = byEnding(this.#paths);
    this.declaredIn = memoized(Infinity, async (path) => {
      const source = await this.#source(path);
      return source && Source.ask(source, declarationsIn);
    });
    const crates = once(() => this.#crates(codebase.code.filter((path) => posix.basename(path) === 'Cargo.toml')));
    this.cratesCalled = async (name) => (await crates()).get(name)?.map(posix.dirname) ?? [];
  }

  async #crates(manifests: string[]) {
    const names = new Map<string, string | undefined>();
    for (const path of manifests) names.set(path, PACKAGE_NAME.exec((await this.#source(path))?.text ?? '')?.[1]);
    return groupBy(manifests, (path) => names.get(path));
  }

  async #source(path: string) {
    return textIfReadable(path, await readIfReadable(this.#workspace.tree, path));
  }

  /** The test files that may declare each name, so that only those are tokenized. Rust has its tests among the sources. */
  readonly #filesByName = once(async () => {
    const names: { name: string; path: string }[][] = [];
    for (const path of this.#paths) {
      const source = (this.#workspace.kindOf(path) === 'test' || path.endsWith('.rs')) && (await this.#source(path));
      if (source) names.push([...new Set(possibleNamesIn(source))].map((name) => ({ name, path })));
    }
    return groupBy(names.flat(), ({ name }) => name);
  });

  /** The declarations of all test files that have this as their own name. */
  readonly called = memoized(Infinity, async (name) =>
    this.#calledIn(
      name,
      ((await this.#filesByName()).get(name) ?? []).map(({ path }) => path),
    ),
  );

  async #calledIn(name: string, files: string[]): Promise<Declaration[]> {
    const found: Declaration[][] = [];
    for (const path of files) found.push((await this.#byNameIn(path)).get(name) ?? []);
    return found.flat();
  }

  readonly #byNameIn = memoized(Infinity, async (path) => groupBy((await this.declaredIn(path)) ?? [], ownName));

  /** A path starts at the root or at the spec, or is the end of a file's path. */
  async resolve(reference: string, spec: string): Promise<Resolution> {
    const [, typed, name] = PATH_AND_NAME.exec(reference) ?? [];
    const files = typed === undefined ? await this.#testFiles(reference, spec) : await this.#testFiles(typed, spec);
    if (files.length > 0 && name === undefined) return { files };
    if (files.length > 0 && name !== undefined) {
      const declarations = await named(name, (own) => this.#calledIn(own, files));
      return declarations.length > 0 ? { declarations } : { why: `${typed} declares no such test` };
    }
    const declarations = await named(reference, this.called);
    if (declarations.length > 0) return { declarations };
    const isPath = typed !== undefined && (name !== undefined || typed.includes('/'));
    return { why: isPath ? `${typed} is no test file in this tree` : 'no test file has or declares that name' };
  }

  async #testFiles(typed: string, spec: string): Promise<string[]> {
    const slashed = typed.replaceAll('\\', '/');
    const [fromRoot, fromSpec] = [normalizePath(slashed.replace(/^\//, '')), posix.join(posix.dirname(spec), slashed)];
    const found = fromRoot === undefined ? [] : this.filesEndingIn(fromRoot);
    const candidates = found.length > 0 ? found : this.filesEndingIn(fromSpec).filter((path) => path === fromSpec);
    const files: string[] = [];
    for (const path of candidates) {
      const declared = await this.declaredIn(path);
      // A script among the tests is a test as a whole, and declares none.
      const isTestFile = this.#workspace.kindOf(path) === 'test' || declared?.some(({ kind }) => kind === 'test');
      if (declared && isTestFile) files.push(path);
    }
    return files;
  }
}

function ownName({ chain }: Declaration): string | undefined {
  return chain.at(-1);
}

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
