// A history line holds one snapshot: `{v, commit, issuedAt, branch, os, manifestHash, summary, fixes: {<id>: state}}`.
// Version 1 lines are unsigned. Version 2 lines add `retired`, more of each state, and the ledger's own keys.
import { byCodeUnits } from '../../ledger/canonical.js';
import type { JsonObject, RepetitiveFormat } from '../../ledger/entry.js';
import { type Evidence, evidenceOf } from './evidence.js';
import { digestOf, type Explained } from './fix.js';
import type { ManifestBody, SignedFix } from './manifest.js';
import { type FixState, SnapshotLines } from './snapshot-lines.js';
import { SnapshotPayloads } from './snapshot-payloads.js';

export interface StoredSnapshot extends JsonObject {
  commit: string;
  issuedAt: string;
  manifestHash?: string;
  summary: Record<string, number>;
  fixes: Record<string, FixState>;
  tracked?: TrackedState[];
}

/** A tracked fix's new state, with the commit and the reason for it. */
export interface TrackedState {
  commit: string;
  def?: string;
  id: string;
  reason: string;
  status: RecordedStatus;
}

export type Ids = Iterable<string> & { has(id: string): boolean };

const STATUSES = ['pass', 'regressed', 'unchecked', 'absent'] as const;
export type RecordedStatus = (typeof STATUSES)[number];

/** What queries keep of a line. Lines with the same ids share one set, so a long history stays small. */
export interface Snapshot extends Pick<StoredSnapshot, 'commit' | 'issuedAt' | 'manifestHash' | 'summary' | 'tracked'> {
  /** With the tracked fixes only after `withTracked`, which also sets `isTracked`. */
  ids: Ids;
  isTracked?(id: string): boolean;
  notPassing: Map<string, 'regressed' | 'unchecked'> | undefined;
  /** Of the whole fixes. It is shared as the ids are. */
  evidence: Map<string, Evidence | undefined>;
  /** Set only by the quick parser: the fixes that have another file hash `in` a snapshot further down the file. */
  rehashed?: { in: Snapshot; ids: string[] };
}

export function statusIn(snapshot: Snapshot, id: string): RecordedStatus {
  return snapshot.notPassing?.get(id) ?? (snapshot.ids.has(id) ? 'pass' : 'absent');
}

/** A longer list is not kept, so that a history's size in memory does not grow with its fixes. */
const MOST_REHASHED = 200;

type StateAt = (id: string, at: number) => FixState | undefined;

export function snapshotFormat(): RepetitiveFormat<Snapshot> {
  let last = { order: [] as string[], ids: new Set<string>() };
  let evidence: Snapshot['evidence'] = new Map();

  function kept(record: StoredSnapshot, order: string[], stateAt: StateAt): Snapshot {
    if (order !== last.order) {
      const isSame = order.length === last.order.length && order.every((id, at) => id === last.order[at]);
      last = { order, ids: isSame ? last.ids : new Set(order) };
    }
    let notPassing: Snapshot['notPassing'];
    const whole: [string, Evidence][] = [];
    order.forEach((id, at) => {
      const state = stateAt(id, at);
      if (state?.evidence) whole.push([id, state.evidence]);
      if (state?.markerVerified === true) return;
      if (state?.markerVerified !== false) throw new Error(`fix ${JSON.stringify(id)} has no "markerVerified"`);
      notPassing ??= new Map();
      notPassing.set(id, state.unchecked ? 'unchecked' : 'regressed');
    });
    if (whole.length !== evidence.size || whole.some(([id, kind]) => evidence.get(id) !== kind))
      evidence = new Map(whole);
    const { commit, issuedAt, manifestHash, summary, tracked } = record;
    return {
      commit,
      issuedAt,
      manifestHash,
      summary,
      ...(tracked && { tracked }),
      ids: last.ids,
      notPassing,
      evidence,
    };
  }

  return {
    payloadType: 'application/vnd.git-witness.snapshot+json',
    isUnsigned: (record) => record.v === 1,
    // Ids are users' text, and canonicalizers go wrong on some keys, so they are hashed as values.
    hashed: (record) => ({
      ...record,
      fixes: Object.entries(record.fixes as object).sort((a, b) => byCodeUnits(a[0], b[0])),
    }),
    read(record) {
      const stored = checked(record);
      return kept(stored, Object.keys(stored.fixes), (id) => stored.fixes[id]);
    },
    quickParser() {
      const [lines, payloads] = [new SnapshotLines(), new SnapshotPayloads()];
      /** The snapshot of the last line that was split, if each of its passing fixes has a file hash. */
      let comparable: Snapshot | undefined;
      return (bytes) => {
        const line = lines.split(bytes);
        if (!line) return undefined;
        const previous = comparable;
        // It stays so if this line turns out to be malformed.
        comparable = undefined;
        const { signature, ...body } = line.rest;
        const value = kept(checked({ ...body, fixes: {} }), line.ids, (_, at) => line.members[at]?.state);
        if (line.members.every(({ state }) => !state.markerVerified || typeof state.sha256 === 'string')) {
          comparable = value;
          if (previous && line.rehashed.length <= MOST_REHASHED) value.rehashed = { in: previous, ids: line.rehashed };
        }
        return { signature, body, value, payload: payloads.of(body, line) };
      };
    },
  };
}

/** By hand, since a schema library would take most of the time that a long history is allowed. */
function checked(record: JsonObject): StoredSnapshot {
  if (record.v !== 1 && record.v !== 2)
    throw new Error('"v" is neither 1 nor 2; a later git-witness may have written it');
  for (const key of ['commit', 'issuedAt'])
    if (typeof record[key] !== 'string') throw new Error(`"${key}" is not a string`);
  for (const key of ['summary', 'fixes']) {
    if (typeof record[key] !== 'object' || record[key] === null || Array.isArray(record[key]))
      throw new Error(`"${key}" is not an object`);
  }
  const { tracked = [] } = record;
  if (!Array.isArray(tracked) || tracked.some((one) => typeof one?.id !== 'string' || !STATUSES.includes(one.status)))
    throw new Error('"tracked" is not a list of states');
  return record as StoredSnapshot;
}

function stateOf(fix: SignedFix): FixState {
  const { amended, markerVerified, sha256 } = fix;
  const evidence = evidenceOf(fix, fix.proven);
  return { amended, def: digestOf(fix), evidence, markerVerified, sha256, unchecked: fix.unchecked || undefined };
}

/** The record for a manifest. Keys are in canonical order, which makes hashing it quick. */
export function snapshotOf(
  body: ManifestBody,
  manifestHash: string,
  retired: Explained[],
  tracked?: TrackedState[],
): StoredSnapshot {
  const states = body.fixes.filter((fix) => !fix.tracked).map((fix) => [fix.id, stateOf(fix)]);
  const { branch, gitCommit: commit, issuedAt, os, summary } = body;
  return {
    branch,
    commit,
    fixes: Object.fromEntries(states),
    issuedAt,
    manifestHash,
    os,
    retired: retired.filter(({ id }) => !tracked?.some((one) => one.id === id)),
    summary: { ...summary },
    ...(tracked && { tracked }),
    v: 2,
  };
}
