// Tests that one task has written to fail stay red until their own task is done. Other tasks go on meanwhile.
import { COMMANDS, resultOf } from '../../proof/run-tests.js';
import type { States } from '../../proof/states.js';
import type { Brief } from '../work/brief.js';

/** The files of such tests, if nothing else makes the commands fail. */
export async function onlyOthersRed(states: States, { othersRedFiles = [] }: Brief): Promise<string[] | undefined> {
  const red: string[] = [];
  for (const path of othersRedFiles) {
    const now = await states.run(path, states.now);
    if (now.why === undefined && now.tests.every(({ outcome }) => outcome !== 'failed' && outcome !== 'not-run'))
      continue;
    const then = await states.run(path, states.before);
    const passing = then.tests.filter(({ outcome }) => outcome === 'passed');
    const wasGreen = then.why === undefined && passing.length === then.tests.length;
    if (wasGreen || passing.some(({ name }) => resultOf(now, name).outcome !== 'passed')) return undefined;
    red.push(path);
  }
  // A command that names a file needs it to be there, and some runners refuse an empty one.
  for (const content of red.length > 0 ? [null, { bytes: Buffer.alloc(0) }] : []) {
    const { tests } = await states.run(COMMANDS, new Map(red.map((path) => [path, content])));
    if (tests[0]?.outcome === 'passed') return red;
  }
  return undefined;
}
