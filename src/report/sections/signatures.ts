import { groupBy } from '../../base/collections.js';
import { type Html, html } from '../../base/html.js';
import { counted } from '../../base/wording.js';
import { manifestProblems, type Subject, unsignedIn } from '../gather.js';
import { ifRead, Unread } from '../part.js';
import { describeSigner, type Signer } from '../signers.js';
import { SIGNERS, statement } from '../widgets.js';

/** A history under an unknown key has a problem on every line. */
const MOST_PROBLEMS = 20;

const REMARKS: Partial<Record<Signer['kind'], string>> = {
  unsigned: ' Version 1 did not sign its history.',
  'self-attested': ' That is a checksum which anyone can make, so it does not show who signed.',
  revoked: ' It still counts, since the key had signed it by then.',
};

export function signaturesSection(subject: Subject): Html {
  return html`${manifestState(subject)}${historyState(subject)}`;
}

function signed(what: string, subject: string, signer: Signer, root: string): Html {
  const [tone, label] = SIGNERS[signer.kind];
  return statement(
    tone,
    `${what} ${label}`,
    `${subject} ${describeSigner(signer)}.${REMARKS[signer.kind] ?? ''}`,
    root,
  );
}

function manifestState(subject: Subject): Html[] {
  const { now, signer, root } = subject;
  if (now instanceof Unread) return [statement('not-run', 'Manifest not checked', now.why, root)];
  const problems = manifestProblems(now);
  if (problems.length > 0) return problems.map(({ message }) => statement('failed', 'Manifest fails', message, root));
  if (!signer) return [statement('not-run', 'No manifest', 'The fixes were checked from the list alone.', root)];
  const unsigned = unsignedIn(subject);
  return [
    signed('Manifest', 'It is', signer, root),
    ...(unsigned > 0
      ? [
          statement(
            'not-run',
            'Not signed yet',
            `${counted(unsigned, 'fix', 'fixes')} added, amended or retired since`,
            root,
          ),
        ]
      : []),
  ];
}

function historyState({ audit, past, root }: Subject): Html[] {
  if (!audit) return [statement('not-run', 'No history', 'There is no history to audit.', root)];
  if (audit instanceof Unread) return [statement('not-run', 'History not checked', audit.why, root)];
  const { ok, entries, disowned, problems } = audit;
  if (ok && entries === 0) return [statement('not-run', 'No history', 'The history is empty.', root)];
  const tally = `${counted(entries, 'entry', 'entries')} · ${counted(problems.length, 'problem')}`;
  // The newest signer comes first, and each has a line of its own, so that one key's tick covers no other's snapshots.
  const bySigner = [...groupBy(ifRead(past)?.signers.toReversed() ?? [], describeSigner).values()].flatMap(
    ([signer, ...others]) =>
      signer ? signed('History', counted(others.length + 1, 'snapshot is', 'snapshots are'), signer, root) : [],
  );
  const rest = problems.length - MOST_PROBLEMS;
  return [
    ...(ok ? bySigner : [statement('failed', 'History fails', tally, root)]),
    ...problems
      .slice(0, MOST_PROBLEMS)
      .map(({ line, message }) => statement('failed', line === null ? 'History' : `Line ${line}`, message, root)),
    ...(rest > 0 ? [statement('failed', `${rest} more`, 'See `witness history audit`.', root)] : []),
    ...disowned.map(({ entry, reason }) => statement('other', 'Disowned', `${entry.slice(0, 12)}: ${reason}`, root)),
  ];
}
