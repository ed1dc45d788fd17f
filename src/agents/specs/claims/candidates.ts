import { sha256 } from '../../../../ledger/canonical.js';
import { WitnessError } from '../../../../ledger/errors.js';
import type { Workspace } from '../../../workspace/workspace.js';
import { keywordsFor } from '../criteria/keywords.js';
import { Markdown, pastLimit } from '../markdown.js';
import { type Claim, type ClaimType, claimsIn, intentOf, QUESTIONS } from './claims.js';
import { sentencesOf } from './sentences.js';

const MOST_CLAIMS = 10_000;

export interface AuditedClaim {
  /** The same while the spec's path and the claim are, on whatever line it stands. */
  id: string;
  type: ClaimType;
  claim: string;
  line: number;
  /** What to ask the person who made the request. */
  question: string;
}

export interface Candidate extends Omit<AuditedClaim, 'question'>, Claim {
  /** What a ratification is for. `id` is its start. */
  digest: string;
}

/** Each thing that the spec says and the request does not, at its first place. */
export function candidatesIn(workspace: Workspace, path: string, request: string): Candidate[] {
  const markdown = Markdown.read(workspace.fileAt(path));
  if (!markdown.prose.some((line) => line.trim()))
    throw new WitnessError('invalid-input', `${path} has no text, so nothing was audited. Write the spec first.`);
  const [intent, keywords] = [intentOf(request), keywordsFor(workspace.config().specs)];
  const found = new Map<string, Candidate>();
  for (const { text, lineAt } of sentencesOf(markdown, keywords)) {
    for (const claim of claimsIn(text, intent, keywords)) {
      const key = JSON.stringify([path, claim.type, claim.meaning]);
      if (found.has(key)) continue;
      if (found.size === MOST_CLAIMS) throw pastLimit(path, `${MOST_CLAIMS} claims`);
      const digest = sha256(key);
      found.set(key, { ...claim, id: digest.slice(0, 10), digest, line: lineAt(claim.index) });
    }
  }
  return [...found.values()].sort((a, b) => a.line - b.line);
}

export function auditedClaimOf({ id, type, claim, line }: Candidate): AuditedClaim {
  return { id, type, claim, line, question: QUESTIONS[type](claim) };
}
