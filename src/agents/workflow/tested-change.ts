// A workflow's change as a proof sees it: the tests, which stay, and the rest, which can be taken out.
import type { Version } from '../../changes/contents.js';
import type { Step } from '../../changes/steps.js';
import { type Mode, SUBMODULE } from '../../git/checkout.js';
import type { ChangedFile } from '../../proof/change.js';
import type { Content } from '../../proof/overlay.js';
import { type Parts, partsOf } from '../../proof/parts.js';
import { classifier } from './change.js';
import type { State } from './state.js';

export async function partsOfChange(state: State, steps: Step[]): Promise<Parts> {
  const purposeOf = classifier(state);
  const files: ChangedFile[] = [];
  for (const step of steps.filter(({ path }) => !['own', 'spec'].includes(purposeOf(path)))) {
    const [before, after] = [await contentOf(step.before), await contentOf(step.after)];
    if (before === undefined || after === undefined) continue;
    const { path, before: { path: origin } = step } = step;
    if (origin === path) files.push({ path, before, after });
    else files.push({ path: origin, before, after: null }, { path, before: null, after });
  }
  const parts = partsOf(files, state.config.prove);
  // `scope.tests` may name tests that their paths do not give away.
  const named = parts.fix.filter(
    ({ path, after }) => after && purposeOf(path) === 'test' && !parts.mixed.includes(path),
  );
  return { ...parts, tests: [...parts.tests, ...named], fix: parts.fix.filter((file) => !named.includes(file)) };
}

/** Undefined for what cannot be laid over a copy: a submodule, or a file that is too large to hold. */
async function contentOf(version: Version | undefined): Promise<Content | null | undefined> {
  if (!version) return null;
  const bytes = version.mode === SUBMODULE ? undefined : (await version.content()).bytes;
  return bytes && { bytes, mode: version.mode as Mode };
}
