import { readIfReadable } from '../../../workspace/tree.js';
import type { Workspace } from '../../../workspace/workspace.js';
import { codebaseOf } from '../codebase.js';
import type { Claim } from './claims.js';
import { mentionsIn } from './lexicon.js';
import { namesIn, stemsOf } from './words.js';

/** Larger files are data, in which any word and any number may occur. */
const LARGEST_SOURCE = 2 * 1024 * 1024;

/** The claims that the codebase does not bear out. It is read once for all of them, except the files in `unfit`. */
export async function withoutOrigin<T extends Claim>(workspace: Workspace, claims: T[], unfit: string[]): Promise<T[]> {
  if (!claims.some(({ origin }) => origin)) return claims;
  const { paths, code } = await codebaseOf(workspace, unfit);
  const facts = new Facts(claims);
  // That a document exists is a fact, whatever it says.
  facts.addFiles(paths.filter((path) => !unfit.includes(path)));
  for (const path of code) {
    const bytes = await readIfReadable(workspace.tree, path);
    if (bytes && bytes.length <= LARGEST_SOURCE && !bytes.includes(0)) facts.addCode(`${path}\n${bytes}`);
  }
  return claims.filter((claim) => !facts.bearOut(claim));
}

/** Keeps only what some claim asks about. */
class Facts {
  readonly #unseenNames = new Set<string>();
  readonly #unseenKnown = new Set<string>();
  readonly #stemsBeside = new Map<number, Set<string>>();

  constructor(claims: Claim[]) {
    for (const { origin } of claims) {
      if (!origin) continue;
      if ('known' in origin) this.#unseenKnown.add(origin.known);
      else if ('names' in origin) for (const name of origin.names) this.#unseenNames.add(name);
      else for (const value of origin.values) this.#stemsBeside.set(value, new Set());
    }
  }

  /** Files and folders count by their full names. `specs/audit_log.md` makes no table `audit_log`. */
  addFiles(paths: string[]): void {
    for (const path of paths) {
      const parts = path.toLowerCase().split('/');
      for (let end = parts.length; end > 0; end--) {
        for (let start = 0; start < end; start++) {
          const name = parts.slice(start, end).join('/').replace(/^\./, '');
          if (end === parts.length || end - start > 1) this.#unseenNames.delete(name);
        }
      }
    }
  }

  addCode(text: string): void {
    if (this.#unseenNames.size > 0) for (const name of namesIn(text)) this.#unseenNames.delete(name);
    if (this.#unseenKnown.size > 0) for (const { name } of mentionsIn(text)) this.#unseenKnown.delete(name);
    if (this.#stemsBeside.size === 0) return;
    for (const { 0: digits, index } of text.matchAll(/(?<![\w.])\d[\d_]{0,20}(?:\.\d{1,9})?(?![\d.]\d)/g)) {
      const stems = this.#stemsBeside.get(Number(digits.replaceAll('_', '')));
      if (!stems) continue;
      const before = text.slice(Math.max(0, index - 40), index);
      const near = before.slice(before.lastIndexOf('\n') + 1) + text.slice(index, index + 20).split('\n')[0];
      for (const stem of stemsOf(near)) stems.add(stem);
    }
  }

  bearOut({ origin }: Claim): boolean {
    if (!origin) return false;
    if ('known' in origin) return !this.#unseenKnown.has(origin.known);
    if ('names' in origin) return origin.names.every((name) => !this.#unseenNames.has(name));
    return origin.values.some((value) => origin.stems.some((stem) => this.#stemsBeside.get(value)?.has(stem)));
  }
}
