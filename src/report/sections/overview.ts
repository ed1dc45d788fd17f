import { groupBy } from '../../base/collections.js';
import { type Html, html } from '../../base/html.js';
import { counted, short } from '../../base/wording.js';
import { type FixResult, isRewrittenResult } from '../../fixes/results.js';
import { type Subject, undoneIn, unsignedIn } from '../gather.js';
import { ifRead } from '../part.js';
import { isVouchedFor } from '../signers.js';
import { stateOf, verdictOf } from '../verdict.js';
import { badge, mark, SIGNERS } from '../widgets.js';

export const WORST_FIRST = ['failed', 'not-run', 'passed'] as const;

const LABELS = { failed: 'Broken', 'not-run': 'Not checked', passed: 'Holds' };
const GATE_LABELS = { ...LABELS, failed: 'Fails the gate', passed: 'Passes the gate' };
const PLURALS: Record<string, string> = {
  Holds: 'hold',
  'Fails the gate': 'fail the gate',
  'Passes the gate': 'pass the gate',
};

const TALLIES: [name: string, counts: (result: FixResult) => boolean][] = [
  ['Rewritten', isRewrittenResult],
  ['Not checked', ({ status }) => status === 'unchecked'],
  ['Drift', (result) => result.status === 'drift' && !isRewrittenResult(result)],
  ['Pass', ({ status }) => status === 'pass'],
];

/** A dash, where a zero would claim that nothing was found. */
function talliesOf(subject: Subject): [name: string, count: number | string][] {
  const { now, lost, scan } = subject;
  const count = lost.length + undoneIn(subject).length;
  const ids = new Set(lost.map(({ id }) => id));
  const results = ifRead(now)?.results;
  const others = (results?.length ? results : undefined)?.filter(
    ({ id, status }) => status === 'unchecked' || !ids.has(id),
  );
  return [
    ['Lost', others || ifRead(scan) || count > 0 ? count : '–'],
    ...TALLIES.map(([name, counts]): [string, number | string] => [name, others?.filter(counts).length ?? '–']),
  ];
}

/** The verdict, which no filter hides. `subjects` come worst first. */
export function overview(subjects: Subject[]): Html {
  return subjects.length > 1 ? rollUp(subjects) : html`${subjects.map(single)}`;
}

function labelOf(subject: Subject): string {
  return (subject.change ? GATE_LABELS : LABELS)[verdictOf(subject).outcome];
}

function sealOf(subject: Subject): Html | undefined {
  const [tone, words] = subject.signer ? SIGNERS[subject.signer.kind] : [];
  const unsigned = unsignedIn(subject);
  return (
    tone &&
    html`${badge(tone, `Manifest ${words}`)}${unsigned > 0 && html` ${badge('not-run', `${unsigned} not signed yet`)}`}`
  );
}

/** The gate fails only on what is new, so its pass is no word on the rest. Which of that is this change's doing is not said. */
function besidesGate(subject: Subject): Html | false {
  const { outcome, why } = stateOf(subject);
  if (!subject.change || WORST_FIRST.indexOf(outcome) >= WORST_FIRST.indexOf(verdictOf(subject).outcome)) return false;
  return html`<p class="besides">${mark(outcome)} The repository as it is: ${why}</p>`;
}

/** A pass that no trusted key has signed, with the list as it is, gets a hollow mark. */
function markOf(subjects: Subject[], outcome: (typeof WORST_FIRST)[number]): Html {
  const isSealed = (subject: Subject) => subject.signer && isVouchedFor(subject.signer) && unsignedIn(subject) === 0;
  const isHollow = outcome === 'passed' && !subjects.every(isSealed);
  return html`<div class="emblem${isHollow && ' hollow'}">${mark(outcome)}</div>`;
}

function single(subject: Subject): Html {
  const { outcome, why } = verdictOf(subject);
  const request = ifRead(subject.change)?.request;
  return html`<div class="verdict">${markOf([subject], outcome)}<div class="grow"><h1>${labelOf(subject)}: ${why}</h1>${besidesGate(subject)}
<p class="dim">${subject.name}${request && ` ${request}`}${subject.head && html` · the working tree at <code>${short(subject.head)}</code>`} ${sealOf(subject)}</p></div>
<ul class="tallies">${talliesOf(subject).map(([name, count]) => html`<li><b class="figure">${count}</b> ${name}</li>`)}</ul></div>`;
}

function rollUp(subjects: Subject[]): Html {
  const verdicts = subjects.map((subject) => ({ subject, ...verdictOf(subject) }));
  const counts = [...groupBy(subjects, labelOf)].map(([label, { length }]) =>
    counted(length, label.toLowerCase(), PLURALS[label] ?? label.toLowerCase()),
  );
  const rows = verdicts.map(({ subject, outcome, why }, index) => {
    const link = html`<a class="row-link" href="#${subject.change ? 'change' : 'now'}-${index}">${subject.name}</a>`;
    const tallies = talliesOf(subject).map(
      ([name, count]) => html`<td class="number" data-column="${name}">${count}</td>`,
    );
    return html`<tr><th scope="row">${link}</th><td>${badge(outcome, labelOf(subject))} ${sealOf(subject)}</td><td class="prose">${why}${besidesGate(subject)}</td>${tallies}<td><code>${short(subject.head ?? '–')}</code></td></tr>\n`;
  });
  const heads = ['Lost', ...TALLIES.map(([name]) => name)].map((name) => html`<th class="number">${name}</th>`);
  return html`<div class="verdict">${markOf(subjects, verdicts[0]?.outcome ?? 'not-run')}<h1 class="grow">${counted(subjects.length, 'repository', 'repositories')}: ${counts.join(', ')}</h1></div>
<div class="card scroll"><table id="roll-up"><thead><tr><th>Repository</th><th>State</th><th>Why</th>${heads}<th>Commit</th></tr></thead>\n<tbody>${rows}</tbody></table></div>`;
}
