import { type Html, html } from '../../base/html.js';
import { counted } from '../../base/wording.js';
import { type FixResult, isRewrittenResult } from '../../fixes/results.js';
import { describeRewritten } from '../../fixes/wording.js';
import { byUndoer } from '../../scan/wording.js';
import { isUnlisted, type Subject, undoneIn } from '../gather.js';
import { ifRead, Unread } from '../part.js';
import { badge, blank, disclosure, facts, statement } from '../widgets.js';
import { accidentOf, lossOf } from './losses.js';

/** Further losses start closed. */
const OPEN = 5;

const UNCHECKED: Record<string, string> = {
  'not-built': 'is not built',
  unreadable: 'cannot be read',
  'definition-lost': 'its definition is lost',
};

export function nowSection(subject: Subject): Html {
  const { now, lost, scan, root, notes } = subject;
  const unchecked = ifRead(now)?.results.filter(({ status }) => status === 'unchecked') ?? [];
  const rewritten = ifRead(now)?.results.filter(isRewrittenResult) ?? [];
  const items = [
    ...lost.map((one, index) => lossOf(one, root, index < OPEN)),
    ...byUndoer(undoneIn(subject)).map((loss, index) => accidentOf(loss, lost.length + index < OPEN)),
    ...problemsOf(subject).map((problem) => statement('failed', 'Does not verify', problem, root)),
    ...gapsOf(subject).map((why) => statement('not-run', 'Not checked', why, root)),
    ...rewritten.map(rewrittenOf),
    ...unchecked.map(({ id, file, reason }) =>
      statement('not-run', 'Not checked', `${id}: ${file} ${UNCHECKED[reason ?? '']}`, root),
    ),
  ];
  const scanned = ifRead(scan);
  const others = byUndoer(scanned?.lost.filter(({ fails }) => !fails) ?? []).map((loss) => accidentOf(loss, false));
  const clean = isUnlisted(subject)
    ? 'No accident has left work lost.'
    : 'No registered fix is lost, and every one was checked.';
  const advice =
    '`witness scan --patch` puts lost work back, and `witness regen --track` keeps a signed ledger of your fixes.';
  return html`${items.length > 0 ? items : blank(clean)}${others}
${scanned && blank(`${counted(scanned.commits, 'commit')} scanned. ${advice}`)}${notes.map((note) => statement('other', 'Note', note, root))}`;
}

function problemsOf({ now, audit, tasks, flows }: Subject): string[] {
  const inHistory = ifRead(audit)?.problems.length ?? 0;
  return [
    ...(ifRead(now)?.problems.map(({ message }) => message) ?? []),
    ...(inHistory > 0 ? [`The history has ${counted(inHistory, 'problem')}. See Signatures.`] : []),
    ...[tasks, flows].flatMap((part) => ifRead(part)?.problems ?? []),
  ];
}

function gapsOf(subject: Subject): string[] {
  const { now, lost, scan, past, audit, tasks, flows } = subject;
  const parts = [now, scan, past, audit, tasks, flows];
  const whys = parts.flatMap((part) => (part instanceof Unread ? part.why : []));
  if (ifRead(scan)?.isShallow) whys.push('The older commits of this shallow clone. Run `git fetch --unshallow`.');
  if (ifRead(now)?.results.length === 0 && lost.length === 0 && !isUnlisted(subject))
    whys.push('No fix is registered. Start with `witness regen --track` or `witness add`.');
  return [...new Set(whys)];
}

function rewrittenOf(result: FixResult): Html {
  const [question, ...code] = describeRewritten(result).details;
  return disclosure(
    'not-run',
    html`${badge('not-run', 'Rewritten')} <b>${result.id}</b> <span class="grow">${result.desc}</span>`,
    html`${facts([['What', question]])}<pre>${code.join('\n')}</pre>`,
  );
}
