import * as v from 'valibot';
import { WitnessError } from '../../../ledger/errors.js';
import { type Noted, requireText } from '../../base/options.js';
import { sample, shellWord } from '../../base/wording.js';
import { RootPath } from '../../config/values.js';
import { actorOf, freshId } from '../../evidence/actor.js';
import { type Authenticity, authenticityOf, evidenceSigner, Journal } from '../../evidence/journal.js';
import { pathFromRoot } from '../../fixes/define.js';
import type { KeyOption } from '../../signing/private-keys.js';
import { refuseInsideRun } from '../../workspace/current-run.js';
import { Workspace, type WorkspaceOptions } from '../../workspace/workspace.js';
import { type AuditedClaim, auditedClaimOf, type Candidate, candidatesIn } from './claims/candidates.js';

const RatificationSchema = v.object({
  path: RootPath,
  /** Of the path, the type and the claim with what gives it its meaning. */
  digest: v.string(),
  type: v.string(),
  claim: v.string(),
  actor: v.string(),
  at: v.string(),
});

const RATIFICATIONS = new Journal('ratifications', 'ratification', RatificationSchema);

export interface RatifiedClaim extends AuditedClaim {
  actor: string;
  at: string;
  authenticity: Authenticity;
}

export interface RatifyOptions extends WorkspaceOptions, KeyOption {
  spec: string;
  /** A marker's id, or its claim. */
  marker: string;
}

export interface RatifyResult extends Noted {
  ok: true;
  path: string;
  /** One for each type under which the claim is marked. */
  ratified: RatifiedClaim[];
}

/** Signs that a person wants what a marker points at. */
export function ratifySpec(options: RatifyOptions): Promise<RatifyResult> {
  return Workspace.use(options, async (workspace) => {
    refuseInsideRun(workspace, 'ratify a claim');
    const path = pathFromRoot(workspace, requireText(options.spec, 'the spec'));
    // Against an empty request every claim is marked, so the id needs no request to be found.
    const chosen = choose(candidatesIn(workspace, path, ''), requireText(options.marker, 'the marker'), path);
    const key = evidenceSigner(workspace, options);
    const [actor, at] = [await actorOf(workspace), new Date().toISOString()];
    await workspace.locked(async () => {
      for (const { digest, type, claim } of chosen)
        RATIFICATIONS.append(workspace, freshId(), { path, digest, type, claim, actor, at }, key);
    });
    const authenticity = authenticityOf(key.publicKey, workspace.config());
    const ratified = chosen.map((found) => ({ ...auditedClaimOf(found), actor, at, authenticity }));
    return { ok: true, path, ratified, notes: workspace.notes };
  });
}

function choose(candidates: Candidate[], typed: string, path: string): Candidate[] {
  const text = typed.trim().replace(/\s+/g, ' ');
  const byId = candidates.filter(({ id }) => id === text);
  const named = byId.length > 0 ? byId : candidates.filter(({ claim }) => claim === text);
  if (named.length === 0) {
    const audit = `witness spec audit ${shellWord(path)} --intent <file>`;
    throw new WitnessError('not-found', `${path} has no marker "${text}". \`${audit}\` lists the ids and claims.`);
  }
  if (new Set(named.map(({ meaning }) => meaning)).size === 1) return named;
  const places = sample(named.map(({ id, line }) => `${id} (line ${line})`));
  throw new WitnessError('usage', `${path} says "${text}" in several sentences. Name one by its id: ${places}.`);
}

/** Who said yes to each claim, by its digest. A record that does not verify counts for nothing, and is noted. */
export function ratificationsOf(workspace: Workspace): Map<string, Omit<RatifiedClaim, keyof AuditedClaim>> {
  const readings = RATIFICATIONS.readAll(workspace);
  for (const { problem } of readings) if (problem) workspace.note(`a ratification does not count: ${problem}`);
  const records = readings.flatMap((reading) => reading.records);
  return new Map(
    records.map(({ value: { digest, actor, at }, authenticity }) => [digest, { actor, at, authenticity }]),
  );
}
