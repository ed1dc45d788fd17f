import * as v from 'valibot';
import { WitnessError } from '../../ledger/errors.js';
import type { Trust } from '../../ledger/trust.js';
import { PublicKey, type TrustedKey } from '../config/config.js';
import type { Workspace } from '../workspace/workspace.js';

const PIN_VARIABLES = ['WITNESS_PUBLIC_KEY', 'RUFLO_WITNESS_PUBLIC_KEY'];

export interface PinOption {
  /** The one key that may have signed the manifest, whatever the config trusts. By default `WITNESS_PUBLIC_KEY`. */
  publicKey?: string;
}

export interface Policy {
  keys: TrustedKey[];
  pinned?: string;
}

export function policyOf(workspace: Workspace, options: PinOption = {}): Policy {
  return { keys: workspace.config().keys, pinned: pinnedKey(workspace.env, options) };
}

export function pinnedKey(env: Workspace['env'], { publicKey }: PinOption): string | undefined {
  if (publicKey !== undefined) return checkedPublicKey(publicKey, '--public-key');
  const variable = PIN_VARIABLES.find((name) => env[name]);
  return variable && checkedPublicKey(env[variable] ?? '', variable);
}

/** The message does not repeat the value, which may be a private key given by mistake. */
export function checkedPublicKey(typed: string, subject: string): string {
  const result = v.safeParse(PublicKey, typed, { abortPipeEarly: true });
  if (!result.success) throw new WitnessError('key', `${subject} ${result.issues[0].message}`);
  return result.output;
}

export function trustOf({ keys, pinned }: Policy): Trust {
  const trusted = keys.map(({ publicKey, revoked }) => ({ publicKey, validUpTo: revoked?.heads }));
  return {
    keys: pinned === undefined ? trusted : [{ publicKey: pinned }, ...trusted],
    selfAttestedUpTo: keys.length === 0 ? undefined : keys.flatMap((key) => key.selfAttestedUpTo ?? []),
  };
}
