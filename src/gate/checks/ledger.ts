import { auditLedger } from '../../../ledger/audit.js';
import { entriesOnlyIn } from '../../../ledger/join.js';
import { LineFile } from '../../../ledger/lines.js';
import { counted, shellWord, short } from '../../base/wording.js';
import { CONFIG_FILE, type TrustedKey } from '../../config/config.js';
import type { Manifest } from '../../fixes/manifest.js';
import { readHistory } from '../../fixes/records.js';
import { checkSeal } from '../../fixes/seal.js';
import { snapshotFormat } from '../../fixes/snapshot.js';
import { policyOf, trustOf } from '../../signing/trust.js';
import type { Base } from '../../workspace/base.js';
import { attempt, spool } from '../../workspace/committed.js';
import type { Workspace } from '../../workspace/workspace.js';
import { type GateContext, shared } from '../context.js';
import { type Finding, findings, type Rule } from '../finding.js';
import { inList } from '../fix-findings.js';
import type { GateResult } from '../result.js';

const LEDGER_SOUND: Rule = {
  id: 'ledger-sound',
  summary: "The history only grows, by entries that verify under the base's keys",
  help: 'Restore the manifest and the history from the base, or run `witness resolve`.',
};

const ENTRY_DISOWNED: Rule = {
  id: 'entry-disowned',
  summary: 'The disowning of a history entry needs review',
  help: 'Check that the entry is one that should leave all results.',
};

const KEY_CHANGED: Rule = {
  id: 'key-changed',
  summary: 'A change to the trusted keys needs review',
  help: 'Confirm the key with its owner: once merged, it decides whose signatures count.',
};

/** Damage that a branch may undo by restoring the original line. */
const DAMAGE = ['unreadable', 'bad-signature', 'unsealed'];
const SIGNERS = ['unknown-key', 'revoked-key', 'downgrade'];

const inOwn = (own: 'history' | 'config', subject: string, title: string) => ({ subject, title, place: { own } });

/** The history may only grow, by entries that verify under the base's keys; a manifest that the branch has changed must verify too. */
const compared = shared(async ({ workspace, found, base, tip, manifest }) => {
  // A pin comes from the job, so it is no more the branch's to choose than the base's keys are.
  const policy = { ...policyOf(workspace), ...(found && { keys: tip.config.keys }) };
  const file = workspace.files().history;
  const trust = trustOf(policy);
  const verdict = { problems: [] as GateResult['ledgerProblems'], disowned: [] as GateResult['disowned'] };
  let historyChanged = false;

  if (file) {
    const format = snapshotFormat();
    const now = workspace.closeLater(new LineFile(file.absolute));
    const then = workspace.closeLater(
      new LineFile(found && base.files.history ? await spool(workspace, found.commit, base.files.history) : ''),
    );
    const edited = now.size !== then.size || now.digest() !== then.digest();
    const vanished = edited ? entriesOnlyIn(then, now, format) : [];
    const fresh = edited ? entriesOnlyIn(now, then, format) : [];
    historyChanged = vanished.length + fresh.length > 0;

    // A line whose signature alone was changed keeps its id, so any edit calls for an audit of both sides.
    const audit = edited ? auditLedger(now.path, format, { trust }) : undefined;
    const old = vanished.length > 0 || audit?.ok === false ? auditLedger(then.path, format, { trust }).problems : [];
    const gone = vanished.filter(({ id }) => !old.some(({ entry, code }) => entry === id && DAMAGE.includes(code)));
    if (found && gone[0]) {
      const message = `${file.name} has lost ${counted(gone.length, 'entry', 'entries')} of the base. Run: witness resolve --base ${shellWord(found.ref)}`;
      verdict.problems.push({ id: gone[0].id, code: 'gone', line: null, message });
    }
    const known = new Set(old.map(({ entry, code }) => `${entry} ${code}`));
    for (const { entry, code, line, message } of audit?.problems ?? []) {
      if (!known.has(`${entry} ${code}`))
        verdict.problems.push({ id: entry ?? file.name, code, line, message: `${file.name}:${line}: ${message}` });
    }
    verdict.disowned = fresh.flatMap((entry) =>
      entry.kind === 'signed' ? entry.disowns.map(({ entry: id, reason }) => ({ id, reason })) : [],
    );
  }

  const stated = (one: Manifest | undefined) => JSON.stringify(one?.document.value);
  if (historyChanged || stated(manifest) !== stated(base.manifest)) {
    const seal = await attempt(() => checkSeal(manifest, readHistory(workspace, policy), policy));
    // A history that cannot be read is reported above, or is the base's fault. It excuses no manifest.
    const { problems } = 'problems' in seal ? seal : checkSeal(manifest, undefined, policy);
    const id = workspace.files().manifest.name;
    for (const { code, message } of problems) {
      const reworded = found && SIGNERS.includes(code) ? refusedSigner(workspace, found) : message;
      verdict.problems.push({ id, code, line: null, message: reworded });
    }
  }
  return verdict;
});

export async function ledgerProblems(gate: GateContext): Promise<Finding[]> {
  return findings(
    (await compared(gate)).problems,
    ({ id, code, line, message }) => ({
      subject: `${code} ${id}`,
      title: message,
      place: { own: line !== null || code === 'gone' ? 'history' : 'manifest', line },
    }),
    { rule: LEDGER_SOUND, outcome: 'failed', key: 'ledgerProblems', tally: 'wrong in the ledger' },
  );
}

/** For fixes that lack a patch or a proof which their entries name. */
export function lackingFindings(problems: GateResult['ledgerProblems'], rule: Rule, tally: string): Finding[] {
  const kind = { rule, outcome: 'failed', key: 'ledgerProblems', tally } as const;
  return findings(problems, ({ id, message }) => inList(id, message), kind);
}

export async function disownedEntries(gate: GateContext): Promise<Finding[]> {
  return findings(
    (await compared(gate)).disowned,
    ({ id, reason }) => inOwn('history', id, `disowned entry ${id.slice(0, 12)}: ${reason}`),
    { rule: ENTRY_DISOWNED, outcome: 'notice', key: 'disowned' },
  );
}

/** What `verify` advises cannot work here: a branch cannot trust a key, and a regen leaves the refused entry in place. */
function refusedSigner(workspace: Workspace, base: Base): string {
  const { manifest, history } = workspace.files();
  const paths = [manifest, history].flatMap((file) => (file ? shellWord(file.name) : []));
  return `${manifest.name}: its signer does not count on ${base.ref}, where a key counts only once it is merged. Leave the signing to that branch. From the root, run: git restore --source ${short(base.commit)} -- ${paths.join(' ')}`;
}

/** A key change is pinned to the heads at which it was made, so what the base has signed since would fail once it is merged. */
function noteStranded(workspace: Workspace, before: TrustedKey[]): void {
  const file = workspace.files().history;
  if (!file) return;
  const refusedUnder = (keys: TrustedKey[]) =>
    auditLedger(file.absolute, snapshotFormat(), { trust: trustOf({ ...policyOf(workspace), keys }) }).problems.filter(
      ({ code }) => SIGNERS.includes(code),
    );
  const known = new Set(refusedUnder(before).map(({ entry }) => entry));
  const stranded = refusedUnder(workspace.config().keys).filter(({ entry }) => !known.has(entry));
  if (stranded.length === 0) return;
  workspace.note(
    `With this branch's keys, ${counted(stranded.length, 'entry', 'entries')} of ${file.name} will fail \`witness history audit\`. Unless that is meant, merge the base, take ${CONFIG_FILE} from it, and trust or revoke again.`,
  );
}

export async function changedKeys({ workspace, base }: GateContext): Promise<Finding[]> {
  const [before, after] = [base.config.keys, workspace.config().keys];
  const twinIn = (keys: TrustedKey[], key: TrustedKey) => keys.find(({ publicKey }) => publicKey === key.publicKey);
  const changeOf = (key: TrustedKey): GateResult['keyChanges'][number]['change'] | undefined => {
    const [was, is] = [twinIn(before, key), twinIn(after, key)];
    if (!was || !is) return is ? 'added' : 'removed';
    if (is.revoked && !was.revoked) return 'revoked';
    return JSON.stringify(was) === JSON.stringify(is) ? undefined : 'changed';
  };
  const changes = [...after, ...before.filter((key) => !twinIn(after, key))].flatMap((key) => {
    const change = changeOf(key);
    return change ? { id: key.name, change, publicKey: key.publicKey } : [];
  });
  if (changes.length > 0) noteStranded(workspace, before);
  return findings(
    changes,
    ({ id, change, publicKey }) => inOwn('config', `${change} ${id}`, `key ${change}: ${id} ${publicKey}`),
    { rule: KEY_CHANGED, outcome: 'notice', key: 'keyChanges' },
  );
}
