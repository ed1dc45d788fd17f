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
  // Only what some claim asks about is kept.
  const [unseenNames, unseenKnown] = [new Set<string>(), new Set<string>()];
  const stemsBeside = new Map<number, Set<string>>();
  for (const origin of claims.flatMap((claim) => claim.origin ?? [])) {
    if ('known' in origin) unseenKnown.add(origin.known);
    else if ('names' in origin) for (const name of origin.names) unseenNames.add(name);
    else for (const value of origin.values) stemsBeside.set(value, new Set());
  }
  // That a document exists is a fact, whatever it says.
  for (const path of paths) if (!unfit.includes(path)) for (const name of namesOfFile(path)) unseenNames.delete(name);
  for (const path of code) {
    const bytes = await readIfReadable(workspace.tree, path);
    if (!bytes || bytes.length > LARGEST_SOURCE || bytes.includes(0)) continue;
    const text = `${path}\n${bytes}`;
    if (unseenNames.size > 0) for (const name of namesIn(text)) unseenNames.delete(name);
    if (unseenKnown.size > 0) for (const { name } of mentionsIn(text)) unseenKnown.delete(name);
    if (stemsBeside.size > 0) addStems(stemsBeside, text);
  }
  return claims.filter(({ origin }) => {
    if (!origin) return true;
    if ('known' in origin) return unseenKnown.has(origin.known);
    if ('names' in origin) return origin.names.some((name) => unseenNames.has(name));
    return !origin.values.some((value) => origin.stems.some((stem) => stemsBeside.get(value)?.has(stem)));
  });
}

/** Files and folders count by their full names. `specs/audit_log.md` makes no table `audit_log`. */
function* namesOfFile(path: string): Generator<string, void> {
  const parts = path.toLowerCase().split('/');
  for (let end = parts.length; end > 0; end--)
    for (let start = 0; start < end; start++)
      if (end === parts.length || end - start > 1) yield parts.slice(start, end).join('/').replace(/^\./, '');
}

function addStems(stemsBeside: Map<number, Set<string>>, text: string): void {
  for (const { 0: digits, index } of text.matchAll(/(?<![\w.])\d[\d_]{0,20}(?:\.\d{1,9})?(?![\d.]\d)/g)) {
    const stems = stemsBeside.get(Number(digits.replaceAll('_', '')));
    if (!stems) continue;
    const before = text.slice(Math.max(0, index - 40), index);
    const near = before.slice(before.lastIndexOf('\n') + 1) + text.slice(index, index + 20).split('\n')[0];
    for (const stem of stemsOf(near)) stems.add(stem);
  }
}
