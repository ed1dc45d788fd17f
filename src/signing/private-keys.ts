import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { WitnessError } from '../../ledger/errors.js';
import { isKeyHex, type SigningKey, signingKey } from '../../ledger/keys.js';
import { SIGNING_KEY_VARIABLES } from '../base/child-environment.js';
import { namesIn, readFile } from '../workspace/files.js';
import type { Workspace } from '../workspace/workspace.js';

export const KEY_EXTENSION = '.key';
const KEY_LIMIT = { bytes: 1024 * 1024, of: 'a key file' };

export interface KeyOption {
  /** A file that holds the private key. By default `WITNESS_SIGNING_KEY`, or a key of the user's that is trusted here. */
  key?: string;
}

export function keyFolder({ env }: Workspace): string {
  // The XDG specification says to ignore a relative path.
  const configured = [env.XDG_CONFIG_HOME, process.platform === 'win32' ? env.APPDATA : undefined].find(
    (path) => path && isAbsolute(path),
  );
  return join(configured ?? join(env.HOME || homedir(), '.config'), 'git-witness', 'keys');
}

export function userKeys(workspace: Workspace): { name: string; path: string; key: SigningKey }[] {
  const folder = keyFolder(workspace);
  const names = namesIn(folder).filter((name) => name.endsWith(KEY_EXTENSION));
  return names.sort().map((name) => {
    const path = join(folder, name);
    return { name: name.slice(0, -KEY_EXTENSION.length), path, key: keyInFile(path) };
  });
}

/** The key that the caller has chosen, by flag or in the environment. An empty variable is what a fork's CI job gets. */
export function chosenKey(workspace: Workspace, { key }: KeyOption): SigningKey | undefined {
  if (key !== undefined) {
    if (/[0-9a-f]{64}/i.test(key) && !key.endsWith(KEY_EXTENSION)) {
      throw new WitnessError('key', '--key takes a file, not the key itself. Put a seed in WITNESS_SIGNING_KEY.');
    }
    return keyInFile(resolve(workspace.cwd, key));
  }
  const variable = SIGNING_KEY_VARIABLES.find((name) => workspace.env[name]);
  return variable === undefined ? undefined : keyFromSeed(workspace.env[variable] ?? '', variable);
}

/** The key to sign with; undefined where nothing asks for more than self-attestation. */
export function signerFor(workspace: Workspace, options: KeyOption): SigningKey | undefined {
  const signer = trySigner(workspace, options);
  if (signer instanceof WitnessError) throw signer;
  return signer;
}

/** Like `signerFor`, but having no trusted key is an answer. */
export function trySigner(workspace: Workspace, options: KeyOption): SigningKey | WitnessError | undefined {
  const { keys } = workspace.config();
  const chosen = chosenKey(workspace, options);
  if (keys.length === 0) return chosen;
  const listed = (key: SigningKey) => keys.find(({ publicKey }) => publicKey === key.publicKey);
  const candidates = chosen ? [chosen] : userKeys(workspace).map(({ key }) => key);
  const signer = candidates.find((key) => listed(key) && !listed(key)?.revoked);
  if (signer) return signer;
  if (chosen) {
    const why = listed(chosen) ? 'has been revoked' : 'is not trusted here';
    return new WitnessError('key', `the signing key ${chosen.publicKey} ${why}. See \`witness key list\`.`);
  }
  return new WitnessError(
    'key',
    'this repository needs a trusted key to sign, and you have none. Pass --key or set WITNESS_SIGNING_KEY; or commit only the fix list, and let the signing job run regen.',
  );
}

function keyInFile(path: string): SigningKey {
  const bytes = readFile(path, path, KEY_LIMIT);
  if (!bytes) throw new WitnessError('key', `the key file ${path} does not exist`);
  return keyFromSeed(bytes.toString(), path);
}

function keyFromSeed(text: string, origin: string): SigningKey {
  if (!isKeyHex(text.trim()))
    throw new WitnessError('key', `${origin} must hold a private key: a seed of 64 hex digits`);
  return signingKey(text.trim());
}

/** Text for the record, without the private key if someone has put it there. */
export function withoutKey(text: string, key: SigningKey): string {
  return text.replace(/[0-9a-f]{64}/gi, (hex) => (signingKey(hex).publicKey === key.publicKey ? '<private key>' : hex));
}
