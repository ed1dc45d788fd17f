// The conditions that a task's run and a workflow share: what a change amounts to, and whether tests bear it out.
import { failed, type Outcome } from '../../base/outcome.js';
import type { Step } from '../../changes/steps.js';
import { noteSourcesAmong } from '../../proof/parts.js';
import type { States } from '../../proof/states.js';
import type { KeyOption } from '../../signing/private-keys.js';
import type { Brief, RedTests } from './brief.js';
import { testsKept } from './kept-tests.js';
import { oldAssertions } from './old-assertions.js';
import { proofOfWork } from './proof.js';
import { rulesHeld } from './rules-held.js';
import { changesCode, substanceOf } from './substance.js';

/** `red` is given for a workflow. */
export async function judgeWork(
  states: States,
  steps: Step[],
  asked: Brief,
  { red, ...key }: KeyOption & { red?: RedTests },
) {
  const { workspace, changed, parts } = states;
  const renames = new Map(
    steps.flatMap(({ path, before }) => (before && before.path !== path ? [[before.path, path] as const] : [])),
  );
  // Whatever its title says, a run that has written code must prove it.
  const brief: Brief = asked.kind === 'docs' && (await changesCode(changed)) ? { ...asked, kind: 'code' } : asked;
  const old = await oldAssertions(states, brief);
  const isProvable = brief.kind !== 'checkpoint' && brief.kind !== 'docs';
  const proof = isProvable ? await proofOfWork(states, brief, old.obsolete, red) : undefined;
  if (proof && proof.outcome !== 'passed') noteSourcesAmong(workspace, parts, red ? 'workflow' : 'task');
  return {
    /** In the order in which they are shown. One that does not apply is undefined. */
    conditions: {
      'work-done': brief.kind === 'checkpoint' ? undefined : await substanceOf(states, brief),
      'work-proven': proof && required(proof, workspace.config().runner.requireProof),
      'tests-kept': await testsKept(states, renames, old),
      'rules-held': await rulesHeld(states, renames, key),
    },
    /** Whether the commands are meant to fail, since the work is failing tests. */
    explainsFailure: proof?.explainsFailure ?? false,
  };
}

function required({ outcome, why }: Outcome, isRequired: boolean): Outcome {
  return isRequired && outcome === 'not-run' ? failed(`${why}. Add a test that needs the work`) : { outcome, why };
}
