// Where code that has left its file has gone. Hunks and markers are both followed here.
import { languageOf } from '../../source/languages.js';
import { isData, isParkedCopy } from '../../source/role.js';
import type { FileSet } from '../../workspace/file-set.js';
import type { Judge } from '../judge.js';
import { byContent, type Wanted } from './candidates.js';

export interface Moved<T> extends Wanted {
  /** What a file has of it, if that is enough. */
  lookIn(path: string): Promise<T | undefined>;
  /** Whether the file had that already. Such a copy is no destination. */
  wasIn(path: string): Promise<boolean>;
}

export async function destinations<T>(judge: Judge, files: FileSet, moved: Moved<T>): Promise<T[]> {
  // Code that turns up in a data file is only quoted there.
  const suits = (path: string) => moved.suits(path) && (!moved.isWhole || isData(path) === isData(moved.from));
  const found: T[] = [];
  for (const path of await byContent(judge, files, { ...moved, suits })) {
    const one = await moved.lookIn(path);
    if (one !== undefined && !(await moved.wasIn(path))) found.push(one);
  }
  return found;
}

/** Code in a backup, or in a file of no known language such as `cart.js.disabled`, is shelved and not moved. */
export function canTakeOver(from: string, path: string, text = ''): boolean {
  return !isParkedCopy(from, path) && (languageOf(path, text) !== undefined || !languageOf(from, ''));
}
