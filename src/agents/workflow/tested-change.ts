import type { Step } from '../../changes/steps.js';
import { filesOfSteps } from '../../proof/change.js';
import { type Parts, partsOf } from '../../proof/parts.js';
import { classifier } from './change.js';
import type { State } from './state.js';

export async function partsOfChange(state: State, steps: Step[]): Promise<Parts> {
  const purposeOf = classifier(state);
  const files = await filesOfSteps(steps.filter(({ path }) => !['own', 'spec'].includes(purposeOf(path))));
  const parts = partsOf(files, state.config.prove);
  // `scope.tests` may name tests that their paths do not give away.
  const named = parts.fix.filter(
    ({ path, after }) => after && purposeOf(path) === 'test' && !parts.mixed.includes(path),
  );
  return { ...parts, tests: [...parts.tests, ...named], fix: parts.fix.filter((file) => !named.includes(file)) };
}
