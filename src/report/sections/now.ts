import { type Html, html } from '../../base/html.js';
import { counted, shellWord, short } from '../../base/wording.js';
import { type FixResult, isRewrittenResult } from '../../fixes/results.js';
import { describeLoss, describeRewritten, requestAfter } from '../../fixes/wording.js';
import { type Excerpt, fileOf } from '../excerpts.js';
import type { Subject } from '../gather.js';
import type { Lost } from '../losses.js';
import { ifRead, type Part, Unread } from '../part.js';
import { redacted } from '../redact.js';
import { badge, blank, day, disclosure, facts, label, statement } from '../widgets.js';

/** Further losses start closed. */
const OPEN = 5;

const UNCHECKED: Record<string, string> = {
  'not-built': 'is not built',
  unreadable: 'cannot be read',
  'definition-lost': 'its definition is lost',
};

const LINE_KINDS: Record<string, string> = { '-': 'removed', '+': 'added', '@': 'range' };

export function nowSection(subject: Subject): Html {
  const { now, lost, root, notes } = subject;
  const unchecked = ifRead(now)?.results.filter(({ status }) => status === 'unchecked') ?? [];
  const rewritten = ifRead(now)?.results.filter(isRewrittenResult) ?? [];
  const items = [
    ...lost.map((one, index) => lossOf(one, root, index < OPEN)),
    ...problemsOf(subject).map((problem) => statement('failed', 'Does not verify', problem, root)),
    ...gapsOf(subject).map((why) => statement('not-run', 'Not checked', why, root)),
    ...rewritten.map(rewrittenOf),
    ...unchecked.map(({ id, file, reason }) =>
      statement('not-run', 'Not checked', `${id}: ${file} ${UNCHECKED[reason ?? '']}`, root),
    ),
  ];
  return html`${items.length > 0 ? items : blank('No registered fix is lost, and every one was checked.')}
${notes.map((note) => statement('other', 'Note', note, root))}`;
}

function problemsOf({ now, audit, tasks, flows }: Subject): string[] {
  const inHistory = ifRead(audit)?.problems.length ?? 0;
  return [
    ...(ifRead(now)?.problems.map(({ message }) => message) ?? []),
    ...(inHistory > 0 ? [`The history has ${counted(inHistory, 'problem')}. See Signatures.`] : []),
    ...[tasks, flows].flatMap((part) => ifRead(part)?.problems ?? []),
  ];
}

function gapsOf({ now, lost, past, audit, tasks, flows }: Subject): string[] {
  const whys = [now, past, audit, tasks, flows].flatMap((part) => (part instanceof Unread ? part.why : []));
  if (ifRead(now)?.results.length === 0 && lost.length === 0)
    whys.push('No fix is registered. Start with `witness add` or `witness scan --add`.');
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

function lossOf({ id, result, regression, excerpt, request }: Lost, root: string, open: boolean): Html {
  const { culprit, culpritNote } = result ?? regression ?? {};
  const file = result ? fileOf(result) : '';
  const snapshot = (commit?: string | null, time?: string | null) => time && `${short(commit ?? '')} (${day(time)})`;
  const lastPass = snapshot(regression?.lastPassCommit, regression?.lastPassIssuedAt) ?? label('none');
  const firstLoss =
    snapshot(regression?.regressedAtCommit, regression?.regressedAtIssuedAt) ?? label('not recorded yet');
  const account = facts([
    [
      'What',
      result
        ? label(describeLoss(result.reason, file) + (result.line ? `, line ${result.line}` : ''))
        : label('lost when it was last checked'),
    ],
    ['File', !culprit && !excerpt && file && html`<code>${file}</code>`],
    [
      'Marker',
      result &&
        !result.hunks &&
        html`<code>${result.reason === 'came-back' ? result.absent : result.marker || result.absent}</code>`,
    ],
    [
      'Culprit',
      culprit
        ? html`<code>${short(culprit.commit)}</code> <b>${culprit.subject}${requestAfter(culprit.subject, request)}</b><br><span class="dim">${culprit.author}, ${day(culprit.date)}</span>`
        : culpritNote,
    ],
    ['Landed in', culprit && culprit.landedIn !== culprit.commit && html`<code>${short(culprit.landedIn)}</code>`],
    ['Last pass', regression && lastPass],
    ['First loss', regression && firstLoss],
    [
      'See',
      culprit && html`<code>${label('git show -m')} ${short(culprit.commit)} -- ${shellWord(culprit.file)}</code>`,
    ],
  ]);
  return disclosure(
    'failed',
    html`${badge('failed', result?.status === 'missing' ? 'Missing' : 'Regressed')} <b>${id}</b> <span class="grow">${result?.desc}</span> <span class="dim">${culprit && label(`lost in ${short(culprit.commit)}`)}</span>`,
    html`<div class="loss">${account}${excerpt && diffOf(excerpt, culprit?.file ?? `${file}, not committed`, root)}</div>`,
    open,
  );
}

function diffOf(excerpt: Part<Excerpt>, caption: string, root: string): Html {
  if (excerpt instanceof Unread) return html`<p class="dim">No diff: ${redacted(excerpt.why, root)}</p>`;
  const lines = excerpt.lines.map((line) => html`<span class="${LINE_KINDS[line.charAt(0)]}">${line}\n</span>`);
  const rest = excerpt.leftOut > 0 && ` · ${counted(excerpt.leftOut, 'more line')} not shown`;
  return html`<figure class="diff"><figcaption>${caption}${rest && label(rest)}</figcaption><pre>${lines}</pre></figure>`;
}
