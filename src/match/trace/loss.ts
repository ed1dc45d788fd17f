import { mergeOf } from '../../git/merge-messages.js';
import type { Commit } from '../../git/objects.js';

/** How a fix came to be lost, as far as Git can tell. */
export type Loss =
  /** `parent` is the one of the commit's parents that had the fix, in `path`. It went through `merges` before it landed. */
  | { kind: 'commit'; commit: Commit; parent: string; path: string; landedIn: Commit; merges?: Commit[] }
  /** `across` is a step from a commit with the fix to one without, in which the culprit is hidden. */
  | { kind: 'shallow'; across?: { parent: string; commit: string } }
  | { kind: 'uncommitted' | 'never' | 'only-signed' | 'unreadable' | 'generated' | 'no-repository' };

export interface Culprit {
  /** The commit that took the fix away. */
  commit: string;
  /** The first-parent commit that brought the loss to this branch. */
  landedIn: string;
  author: string;
  date: string;
  subject: string;
  pullRequest: number | null;
  /** Set where that is the number of a merge request on GitLab. */
  mergeRequest?: true;
  /** The file that it took the fix from, by the name that it had then. */
  file: string;
}

export interface Blame {
  culprit: Culprit | null;
  /** Why there is no culprit. */
  culpritNote: string | null;
}

const NOTES = {
  uncommitted: 'not committed yet: HEAD still has the fix',
  never: 'never present: no commit in this history has the fix',
  'only-signed': 'signed as present, but no commit in this history has the fix',
  unreadable: 'Git has this file in a form that cannot be searched, such as an LFS pointer',
  generated: 'a generated file, of which Git has no history: look at its source',
  shallow:
    'a shallow clone: too little history to tell which commit lost the fix, or whether it only moved. Run: git fetch --unshallow',
  'no-repository': 'there is no Git repository to ask',
};

export function blameFor(loss: Loss | undefined): Blame {
  if (loss?.kind !== 'commit') return { culprit: null, culpritNote: loss ? NOTES[loss.kind] : null };
  const { commit, landedIn, merges = [] } = loss;
  const { author, date, subject } = commit;
  const [request = { pullRequest: null }] = [landedIn, ...merges, commit].flatMap(pullRequestOf);
  return {
    culprit: { commit: commit.oid, landedIn: landedIn.oid, author, date, subject, ...request, file: loss.path },
    culpritNote: null,
  };
}

function pullRequestOf({ message }: Commit): Pick<Culprit, 'pullRequest' | 'mergeRequest'>[] {
  const { request } = mergeOf(message);
  return request ? [{ pullRequest: Number(request.slice(1)), ...(request[0] === '!' && { mergeRequest: true }) }] : [];
}
