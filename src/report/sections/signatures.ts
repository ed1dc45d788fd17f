import { groupBy } from '../../base/collections.js';
import { type Html, html } from '../../base/html.js';
import { counted } from '../../base/wording.js';
import { manifestProblems, type Subject, unsignedIn } from '../gather.js';
import { ifRead, Unread } from '../part.js';
import { describeSigner, type Signer } from '../signers.js';
import { SIGNERS, statement, type Tone } from '../widgets.js';

/** A history under an unknown key has a problem on every line. */
const MOST_PROBLEMS = 20;

const REMARKS: Partial<Record<Signer['kind'], string>> = {
  unsigned: ' Version 1 did not sign its history.',
  'self-attested': ' That is a checksum which anyone can make, so it does not show who signed.',
  revoked: ' It still counts, since the key had signed it by then.',
};

type Said = [tone: Tone, title: string, words: string];

export function signaturesSection(subject: Subject): Html {
  return html`${[...manifestState(subject), ...historyState(subject)].map((said) => statement(...said, subject.root))}`;
}

function signed(what: string, subject: string, signer: Signer): Said {
  const [tone, label] = SIGNERS[signer.kind];
  return [tone, `${what} ${label}`, `${subject} ${describeSigner(signer)}.${REMARKS[signer.kind] ?? ''}`];
}

function manifestState(subject: Subject): Said[] {
  const { now, signer } = subject;
  if (now instanceof Unread) return [['not-run', 'Manifest not checked', now.why]];
  const problems = manifestProblems(now);
  if (problems.length > 0) return problems.map(({ message }) => ['failed', 'Manifest fails', message]);
  if (!signer) return [['not-run', 'No manifest', 'The fixes were checked from the list alone.']];
  const [seal, unsigned] = [signed('Manifest', 'It is', signer), unsignedIn(subject)];
  if (unsigned === 0) return [seal];
  return [seal, ['not-run', 'Not signed yet', `${counted(unsigned, 'fix', 'fixes')} added, amended or retired since`]];
}

function historyState({ audit, past }: Subject): Said[] {
  if (!audit) return [['not-run', 'No history', 'There is no history to audit.']];
  if (audit instanceof Unread) return [['not-run', 'History not checked', audit.why]];
  const { ok, entries, disowned, problems } = audit;
  if (ok && entries === 0) return [['not-run', 'No history', 'The history is empty.']];
  const tally = `${counted(entries, 'entry', 'entries')} · ${counted(problems.length, 'problem')}`;
  // The newest signer comes first, and each has a line of its own, so that one key's tick covers no other's snapshots.
  const bySigner = [...groupBy(ifRead(past)?.signers.toReversed() ?? [], describeSigner).values()].flatMap(
    ([signer, ...others]) =>
      signer ? [signed('History', counted(others.length + 1, 'snapshot is', 'snapshots are'), signer)] : [],
  );
  const said: Said[] = ok ? bySigner : [['failed', 'History fails', tally]];
  for (const { line, message } of problems.slice(0, MOST_PROBLEMS))
    said.push(['failed', line === null ? 'History' : `Line ${line}`, message]);
  const rest = problems.length - MOST_PROBLEMS;
  if (rest > 0) said.push(['failed', `${rest} more`, 'See `witness history audit`.']);
  for (const { entry, reason } of disowned) said.push(['other', 'Disowned', `${entry.slice(0, 12)}: ${reason}`]);
  return said;
}
