import type { LossReason } from '../match/marker/presence.js';
import type { ShownHunk } from '../match/shown.js';
import { type Blame, blameFor } from '../match/trace/loss.js';
import type { Evidence } from './evidence.js';
import type { UndoReason } from './examine.js';
import { sameTerms } from './fix.js';
import type { Inspection } from './inspection.js';
import type { SignedFix } from './manifest.js';

export type FixStatus = 'pass' | 'drift' | 'regressed' | 'missing' | 'unchecked';

export type FixReason =
  'content' | 'layout' | 'moved' | LossReason | UndoReason | 'not-built' | 'unreadable' | 'definition-lost';

export interface FixResult extends Blame {
  id: string;
  desc: string;
  file: string;
  /** Empty for a fix that has only `absent`. */
  marker: string;
  absent: string | null;
  /** Whether the manifest has this definition. */
  signed: boolean;
  /** The signed hash of the file. */
  sha256: string | null;
  status: FixStatus;
  reason: FixReason | null;
  /** The file in which the fix now stands, or last stood, if that is not `file`. */
  movedTo: string | null;
  /** The line of that file, as it is now, at which a regressed fix stood. Only `verify` and `ci` look for it. */
  line: number | null;
  sha256Match: boolean;
  markerPresent: boolean;
  localSha256: string | null;
  /** Only of a whole fix: the hunks that are undone or, if none is, rewritten. One has a culprit only if that is another. */
  hunks?: (ShownHunk & Partial<Blame>)[];
  /** Only as true: `regen --track` keeps its entry. */
  tracked?: true;
  /** Only of a whole fix, and only from `verify`. */
  evidence?: Evidence;
}

export function resultOf(inspection: Inspection, inManifest: SignedFix | undefined): FixResult {
  const { fix, verdict, movedTo } = inspection;
  const signed = inManifest && sameTerms(inManifest, fix) ? inManifest : undefined;
  const hash = 'hash' in verdict ? verdict.hash : undefined;
  const [status, reason] = statusOf(inspection, signed);
  const { culprit, culpritNote } = blameFor(inspection.loss);
  return {
    id: fix.id,
    desc: fix.desc,
    file: fix.file,
    marker: fix.marker ?? '',
    absent: fix.absent ?? null,
    signed: signed !== undefined,
    sha256: signed?.sha256 ?? null,
    status,
    reason,
    movedTo: movedTo ?? null,
    line: inspection.line ?? null,
    sha256Match: signed !== undefined && hash?.matches === true,
    markerPresent: verdict.state === 'present',
    localSha256: hash?.sha256 || null,
    culprit,
    culpritNote,
    ...(fix.tracked && { tracked: true as const }),
    ...(fix.patch !== undefined && { hunks: inspection.shown ?? [] }),
  };
}

function statusOf({ verdict, movedTo }: Inspection, signed: SignedFix | undefined): [FixStatus, FixReason | null] {
  switch (verdict.state) {
    case 'present':
      if (movedTo !== undefined) return ['drift', 'moved'];
      if (signed && verdict.hash.matches) return ['pass', null];
      if (verdict.relaid) return ['drift', 'layout'];
      // A fix that is not signed yet has no hash to drift from.
      return signed ? ['drift', 'content'] : ['pass', null];
    case 'regressed':
      return ['regressed', verdict.reason];
    case 'rewritten':
      return ['drift', 'rewritten'];
    case 'missing':
      return ['missing', null];
    case 'unbuilt':
      return ['unchecked', 'not-built'];
    case 'unreadable':
      return ['unchecked', 'unreadable'];
  }
}

/** Such a fix has neither passed nor failed. */
export function isRewrittenResult({ status, reason }: FixResult): boolean {
  return status === 'drift' && reason === 'rewritten';
}

/** For an id of which only a digest is left. */
export function resultWithoutDefinition(id: string): FixResult {
  const nothing: Inspection = { fix: { id, desc: '', file: '' }, verdict: { state: 'unbuilt' } };
  return { ...resultOf(nothing, undefined), reason: 'definition-lost' };
}
