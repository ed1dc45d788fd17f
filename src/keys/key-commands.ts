import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode, WitnessError } from '../../ledger/errors.js';
import { isKeyHex, signingKey } from '../../ledger/keys.js';
import { replaceFile } from '../../ledger/replace.js';
import { JsonDocument } from '../base/json/document.js';
import { JsonEditor } from '../base/json/edit.js';
import { requireText } from '../base/options.js';
import { pathInside } from '../base/paths.js';
import { CONFIG_FILE, parseConfig, type TrustedKey } from '../config/config.js';
import { evidenceHeads } from '../evidence/heads.js';
import { openHistory } from '../fixes/snapshot-ledger.js';
import { chosenKey, KEY_EXTENSION, keyFolder, userKeys } from '../signing/private-keys.js';
import { checkedPublicKey, policyOf } from '../signing/trust.js';
import { Workspace, type WorkspaceOptions, withRealFolder } from '../workspace/workspace.js';

export interface NewKey {
  name: string;
  publicKey: string;
  path: string;
}

export interface ListedKey {
  name: string;
  publicKey: string;
  /** In this repository. */
  status: 'trusted' | 'revoked' | 'not-trusted';
  /** Why it was revoked. */
  reason: string | null;
  /** Of the private key, where the user has it. */
  path: string | null;
}

/** Makes a private key in the user's config folder. */
export function newKey(options: WorkspaceOptions & { name: string }): Promise<NewKey> {
  return Workspace.use(options, async (workspace) => {
    const { name } = options;
    if (!/^[\p{L}\p{N}_][\p{L}\p{N}_.@+ -]{0,59}$/u.test(name)) {
      throw new WitnessError(
        'usage',
        'a key name has up to 60 letters, digits, spaces and _ . @ + -, and starts with a letter or digit',
      );
    }
    const path = join(keyFolder(workspace), name + KEY_EXTENSION);
    const top = workspace.repository?.location.top;
    if (top && pathInside(top, withRealFolder(path)) !== undefined) {
      throw new WitnessError(
        'key',
        `${path} is inside this repository, where a private key could be committed. Set XDG_CONFIG_HOME to a folder outside it.`,
      );
    }
    const seed = randomBytes(32).toString('hex');
    mkdirSync(keyFolder(workspace), { recursive: true, mode: 0o700 });
    try {
      writeFileSync(path, `${seed}\n`, { flag: 'wx', mode: 0o600, flush: true });
    } catch (error) {
      throw hasCode(error, 'EEXIST')
        ? new WitnessError('key', `${path} exists already and is left as it is. Choose another name.`)
        : error;
    }
    return { name, publicKey: signingKey(seed).publicKey, path };
  });
}

/** Adds a public key to the config. The first one ends self-attestation at the history's present heads. */
export function trustKey(options: WorkspaceOptions & { publicKey: string; name: string }): Promise<TrustedKey> {
  return editKeys(options, async (workspace, editor, keys, heads) => {
    const name = requireText(options.name, '--name');
    refusePrivateKey(workspace, options.publicKey.trim());
    const publicKey = checkedPublicKey(options.publicKey, 'the key');
    const twin = keys.find((key) => key.name === name || key.publicKey === publicKey);
    if (twin && !twin.revoked && twin.name === name && twin.publicKey === publicKey) return twin;
    if (twin)
      throw new WitnessError(
        'usage',
        `${CONFIG_FILE} already has a key with this name or value: "${twin.name}"${twin.revoked ? ', revoked' : ''}`,
      );

    const key: TrustedKey = { name, publicKey, ...(keys.length === 0 && { selfAttestedUpTo: heads() }) };
    if (editor.has('keys'))
      editor.changeArray(['keys'], { insert: [{ index: keys.length, text: editor.format(key) }] });
    else editor.setMembers({ keys: [key] });
    return key;
  });
}

/** Confines a key to what it has signed so far, in the history and in the evidence. */
export function revokeKey(options: WorkspaceOptions & { name: string; reason: string }): Promise<TrustedKey> {
  return editKeys(options, async (workspace, editor, keys, heads) => {
    const index = keys.findIndex((key) => key.name === options.name);
    const key = keys[index];
    if (!key) throw new WitnessError('not-found', `${CONFIG_FILE} has no key of that name. See \`witness key list\`.`);
    if (key.revoked) throw new WitnessError('usage', `"${key.name}" is revoked already: ${key.revoked.reason}`);
    const reason = requireText(options.reason, '--reason');
    const revoked = { reason, heads: [...heads(), ...(await evidenceHeads(workspace, key.publicKey))] };
    editor.changeArray(['keys'], { update: [{ index, members: { revoked } }] });
    return { ...key, revoked };
  });
}

/** The keys in the config, then the user's own that are not in it. */
export function listKeys(options: WorkspaceOptions = {}): Promise<ListedKey[]> {
  return Workspace.use(options, async (workspace) => {
    const { keys } = workspace.config();
    const own = userKeys(workspace);
    const listed = keys.map(({ name, publicKey, revoked }): ListedKey => {
      const path = own.find(({ key }) => key.publicKey === publicKey)?.path ?? null;
      return { name, publicKey, status: revoked ? 'revoked' : 'trusted', reason: revoked?.reason ?? null, path };
    });
    for (const { name, key, path } of own) {
      if (!keys.some(({ publicKey }) => publicKey === key.publicKey))
        listed.push({ name, publicKey: key.publicKey, status: 'not-trusted', reason: null, path });
    }
    return listed;
  });
}

function editKeys(
  options: WorkspaceOptions,
  edit: (workspace: Workspace, editor: JsonEditor, keys: TrustedKey[], heads: () => string[]) => Promise<TrustedKey>,
): Promise<TrustedKey> {
  return Workspace.useLocked(options, async (workspace) => {
    const { history } = workspace.files();
    workspace.requireIfExplicit(history);
    const heads = () => {
      if (!history || !existsSync(history.absolute)) return [];
      const opened = openHistory(workspace, history, policyOf(workspace));
      // Refuses a history that is in conflict.
      opened.latest();
      return opened.ledger.heads().map((head) => head.id);
    };
    const editor = new JsonEditor(workspace.configDocument() ?? new JsonDocument(CONFIG_FILE, Buffer.from('{}\n')));
    const key = await edit(workspace, editor, workspace.config().keys, heads);
    parseConfig(new JsonDocument(CONFIG_FILE, Buffer.from(editor.text)));
    replaceFile(workspace.fileAt(CONFIG_FILE).absolute, editor.text);
    return key;
  });
}

/** A seed looks just like a public key, and the config gets committed. */
function refusePrivateKey(workspace: Workspace, typed: string): void {
  const own = [chosenKey(workspace, {}), ...userKeys(workspace).map(({ key }) => key)];
  if (isKeyHex(typed) && own.some((key) => key?.publicKey === signingKey(typed).publicKey)) {
    throw new WitnessError('key', 'that is a private key. Give the public one, which `witness key list` shows.');
  }
}
