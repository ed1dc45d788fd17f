// What the gate says of the change that the page is made for.
import { sep } from 'node:path';
import { type GateOptions, runGate } from '../gate/gate.js';
import type { PinOption } from '../signing/trust.js';
import { findBase } from '../workspace/base.js';
import { ciEvent } from '../workspace/ci-event.js';
import type { Workspace, WorkspaceOptions } from '../workspace/workspace.js';
import { orNothing } from './part.js';

export interface Asked extends Pick<GateOptions, 'base' | 'strict' | 'scan'> {
  /** Whether the repository is one of those that the caller has named. */
  isNamed: boolean;
}

export type Change = NonNullable<Awaited<ReturnType<typeof readChange>>>;

/** Undefined where nothing asks for the gate and no CI job has a change to judge. It throws what `ci` throws. */
export async function readChange(
  workspace: Workspace,
  { cwd, root, publicKey }: WorkspaceOptions & PinOption,
  { base, strict, scan, isNamed }: Asked,
) {
  // A job's event says nothing of the other repositories in a roll-up.
  const isCheckout = !isNamed || (workspace.cwd + sep).startsWith(workspace.root + sep);
  const event = base === undefined && isCheckout ? ciEvent(workspace.env) : undefined;
  const isWanted = base !== undefined || strict;
  if (!isWanted && (!event || (event.kind === 'other' && !event.defaultBranch))) return undefined;

  // The gate takes a pinned key from the environment alone.
  const env = publicKey === undefined ? workspace.env : { ...workspace.env, WITNESS_PUBLIC_KEY: publicKey };
  const gate = await runGate({ cwd, root, env, base, strict, scan });
  // A scheduled run on the default branch is its own base, against which every lost fix would pass.
  if (event?.kind === 'other' && gate.result.base === (await workspace.repository?.head())) return undefined;
  const flags = [strict && '--strict', scan === false && '--no-scan'];
  // The gate as a person would type it, without its base.
  const command = ['witness ci', ...flags.filter(Boolean)].join(' ');
  const request = isCheckout ? requestOf(workspace.env) : undefined;
  // Where that request starts, whatever base was named. Undefined if the event does not say.
  const ofEvent = request ? await orNothing(() => findBase(workspace, undefined)) : undefined;
  return { ...gate, command, request, requestBase: ofEvent?.commit };
}

/** The pull request that the CI job runs for, as its service writes it: `#303` or `!302`. */
function requestOf(env: Workspace['env']): string | undefined {
  const pull = /^refs\/pull\/(\d+)\//.exec(env.GITHUB_REF ?? '')?.[1];
  if (pull) return `#${pull}`;
  return env.CI_MERGE_REQUEST_IID ? `!${env.CI_MERGE_REQUEST_IID}` : undefined;
}
