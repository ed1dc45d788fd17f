import type { GateResult } from './result.js';

/** The codes of remarks, by what they come to. */
export const CODES = {
  unearned: ['no-evidence', 'unread-tick', 'reverted'],
  unapproved: ['spec-edited', 'approval-gone'],
  forReview: ['accepted', 'partly-reverted', 'spec-gone', 'approved-anew', 'unwatched'],
  earned: ['verified'],
} as const;

/** What the gate has to say about a box or a spec. */
export type Remark = GateResult['taskProblems'][number] & { code: (typeof CODES)[keyof typeof CODES][number] };

export function remarkOnFile(file: string, code: Remark['code'], message: string): Remark {
  return { id: file, code, file, line: null, message };
}
