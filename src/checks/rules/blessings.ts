// Rules are code, so none runs unless someone whom this machine trusts has signed all of its files.
import * as v from 'valibot';
import { selfAttestedKey } from '../../../ledger/keys.js';
import { shellWord } from '../../base/wording.js';
import { Journal } from '../../evidence/journal.js';
import { chosenKey, type KeyOption, userKeys } from '../../signing/private-keys.js';
import { type PinOption, policyOf } from '../../signing/trust.js';
import type { Workspace } from '../../workspace/workspace.js';
import { digestOfRule, ruleFolder } from './rule.js';

export const BLESSINGS = new Journal(
  'blessings',
  'blessing',
  v.object({ rule: v.string(), digest: v.string(), actor: v.string(), at: v.string() }),
);

export interface PermitOptions extends KeyOption, PinOption {
  /** Run rules that are not blessed. They can do whatever you can. */
  dangerouslyRunScripts?: boolean;
}

/** Says why a rule may not run, or nothing if it may. */
export type Permit = (id: string) => string | undefined;

/** The config's keys count for nothing here: a repository that has just been cloned can vouch for any. */
export function localPermit(workspace: Workspace, options: PermitOptions): Permit {
  if (options.dangerouslyRunScripts) return () => undefined;
  const own = [chosenKey(workspace, options), ...userKeys(workspace).map(({ key }) => key)];
  const keys = [...own.map((key) => key?.publicKey), policyOf(workspace, options).pinned];
  return permitOf(workspace, keys, 'neither yours nor pinned with --public-key');
}

/** The function that it returns gives a rule's blessings, and those of them that cover it as it is now. */
function blessingsIn(workspace: Workspace) {
  const blessings = BLESSINGS.readAll(workspace)
    .flatMap(({ records }) => records)
    .filter(({ signer }) => signer !== selfAttestedKey().publicKey);
  return (id: string) => {
    const digest = digestOfRule(ruleFolder(workspace, id));
    const ofRule = blessings.filter(({ value }) => value.rule === id);
    return { ofRule, current: ofRule.filter(({ value }) => value.digest === digest) };
  };
}

/** Whether a rule was blessed, and is no longer as anybody has blessed it. */
export function isVoided(workspace: Workspace, id: string): boolean {
  const { ofRule, current } = blessingsIn(workspace)(id);
  return ofRule.length > 0 && current.length === 0;
}

export function permitOf(workspace: Workspace, keys: (string | undefined)[], otherwise: string): Permit {
  const blessingsOf = blessingsIn(workspace);
  return (id) => {
    const { ofRule, current } = blessingsOf(id);
    if (current.some(({ signer }) => keys.includes(signer))) return undefined;
    const unblessed = ofRule[0] ? 'edited since it was blessed' : 'not blessed';
    const why = current[0] ? `blessed by ${current[0].signer}, which is ${otherwise}` : unblessed;
    return `${why}. Read it, then run: witness rule bless ${shellWord(id)}`;
  };
}
