import { sample } from '../base/wording.js';
import type { ScopeLimits } from '../config/config.js';

/** Tests and excluded files are in none of `files`, `added`, `deleted` and `net`. */
export interface Scope {
  ok: boolean;
  files: number;
  added: number;
  deleted: number;
  net: number;
  tests: { added: number; deleted: number };
  excluded: string[];
  /** Submodules and other repositories, each of which counts as one file without lines. */
  uncounted: string[];
  limits: ScopeLimits;
  exceeded: ('maxFiles' | 'maxLoc' | 'maxTestLoc')[];
}

/** The figure that a limit applies to. */
function linesCounted({ added, deleted }: Scope['tests'], count: ScopeLimits['count']): number {
  return { added, changed: added + deleted, net: added - deleted }[count];
}

/** How much of each limit a change takes. */
export function usedBy(scope: Pick<Scope, 'files' | 'added' | 'deleted' | 'tests' | 'limits'>) {
  const { files, tests, limits } = scope;
  return { maxFiles: files, maxLoc: linesCounted(scope, limits.count), maxTestLoc: linesCounted(tests, limits.count) };
}

/** `Scope: 3/5 files, +142 LoC (limit: 250)` */
export function describeScope(scope: Scope): string {
  const { files, tests, limits, uncounted } = scope;
  const lines = (tally: Scope['tests'], limit: number) => {
    const count = linesCounted(tally, limits.count);
    return `${limits.count === 'changed' ? '±' : count < 0 ? '' : '+'}${count} LoC (limit: ${limit})`;
  };
  const ofTests = tests.added + tests.deleted > 0 ? `; tests ${lines(tests, limits.maxTestLoc)}` : '';
  const unseen = uncounted.length > 0 ? `; lines not counted in ${sample(uncounted)}` : '';
  return `Scope: ${files}/${limits.maxFiles} files, ${lines(scope, limits.maxLoc)}${ofTests}${unseen}`;
}
