// `add --from` and `amend`, which can prove the fix that they register.
import type { Supervision } from '../checks/execute.js';
import { amendFix as amend } from '../fixes/amend.js';
import type { AmendOptions, FixChange } from '../fixes/register.js';
import type { AddFromOptions, AddFromResult, Prover } from '../fixes/whole/register.js';
import type { KeyOption } from '../signing/private-keys.js';

type Proving = KeyOption & Supervision & { prove?: boolean };

function proverFor({ prove, key, signal, onOutput }: Proving): Prover | undefined {
  if (!prove) return undefined;
  return async (...subject) => (await import('./keep.js')).proveFix(...subject, { key, signal, onOutput });
}

/** Registers a commit's whole patch, as far as the working tree has it. */
export async function addFromCommit(options: AddFromOptions & Proving): Promise<AddFromResult> {
  return (await import('../fixes/whole/register.js')).addFromCommit(options, proverFor(options));
}

/** Changes a fix's definition, or accepts a change made by hand, for a reason. */
export function amendFix(options: AmendOptions & Proving): Promise<FixChange> {
  return amend(options, proverFor(options));
}
