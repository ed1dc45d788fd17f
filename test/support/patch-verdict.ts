import { hunksOf } from '../../src/match/cut/patch.js';
import { locate } from '../../src/match/find/in-tree.js';
import { Judge } from '../../src/match/judge.js';
import { sourceText } from '../../src/source/text.js';
import { kindOf } from '../../src/workspace/file-kinds.js';
import { listedFiles } from '../../src/workspace/file-set.js';

const bytesOf = (text) => (text === undefined ? undefined : Buffer.from(text));
const textOf = (path, files) => sourceText(path, Buffer.from(files[path] ?? ''));

/** The fix leads from the files `before` to the files `after`. */
export async function locatedIn(before, after, target) {
  const changed = Object.keys({ ...before, ...after }).map((path) => ({
    path,
    deleted: after[path] === undefined,
    versions: async () => [{ before: textOf(path, before), after: textOf(path, after) }],
  }));
  const patch = {
    hunks: await hunksOf(changed, kindOf),
    isLookAlike: async () => false,
    siblings: async () => new Map(Object.entries(after)),
  };
  const files = listedFiles(
    () => Object.keys(target),
    async (path) => bytesOf(target[path]),
  );
  return locate(new Judge(), patch, files, 'all');
}

export const verdictIn = async (...trees) => (await locatedIn(...trees)).verdict;
export const inFile = (path, ...texts) => verdictIn(...texts.map((text) => ({ [path]: text })));
