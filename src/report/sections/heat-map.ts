import { byId } from '../../base/collections.js';
import { type Html, html } from '../../base/html.js';
import { counted, short } from '../../base/wording.js';
import { EVIDENCE_WORDS } from '../../fixes/evidence.js';
import type { ListEntry } from '../../fixes/list.js';
import { type FixResult, type FixStatus, isRewrittenResult } from '../../fixes/results.js';
import type { RecordedStatus, Snapshot } from '../../fixes/snapshot.js';
import { bucketsOf } from '../../history/strip.js';
import type { Subject } from '../gather.js';
import { Grid, MOST_COLUMNS, type Row, type Run, runsOf } from '../grid.js';
import { ifRead, Unread } from '../part.js';
import { redacted } from '../redact.js';
import { isVouchedFor, type Signer } from '../signers.js';
import { badge, blank, code, day, disclosure, facts, label, statement, type Tone } from '../widgets.js';

const RECORDED: Record<RecordedStatus, string> = {
  pass: 'present',
  regressed: 'lost',
  unchecked: 'rewritten or not checked',
  absent: 'not registered',
};

const TODAY: Record<FixStatus, [Tone, string]> = {
  pass: ['passed', 'Pass'],
  drift: ['passed', 'Drift'],
  regressed: ['failed', 'Regressed'],
  missing: ['failed', 'Missing'],
  unchecked: ['not-run', 'Not checked'],
};

const DRIFTS: Record<string, string> = {
  content: 'The fix is there, and its file has changed since it was signed.',
  layout: 'The fix is there, in another layout.',
  moved: 'The fix is there, in another file.',
  rewritten: 'Its code is neither the fixed nor the unfixed one, so a test or a person must say whether it holds.',
};

const NOT_RUN_HERE = 'They failed without the fix when the proof was made. They were not run for this page.';

interface Fix {
  id: string;
  result: FixResult | undefined;
  entry: ListEntry | undefined;
  retired: ListEntry | undefined;
  isUnsigned: boolean;
  row: Row;
}

export function heatMapSection(subject: Subject): Html {
  const { now, past, audit, lost, root } = subject;
  const grid = ifRead(past)?.grid ?? new Grid([]);
  const results = byId([...(ifRead(now)?.results ?? []), ...lost.flatMap(({ result }) => result ?? [])]);
  const entries = byId(subject.entries);
  const retired = byId(subject.entries.filter((entry) => entry.retired !== undefined));
  const fixes = [...new Set([...results.keys(), ...grid.ids, ...retired.keys()])].map((id) => {
    const result = results.get(id);
    const isUnsigned = result
      ? result.status !== 'regressed' && !result.signed
      : subject.unsignedRetirements.includes(id);
    const fix = { id, result, entry: entries.get(id), retired: retired.get(id), isUnsigned, row: grid.rowOf(id) };
    return { ...fix, today: todayOf(fix, subject) };
  });
  const rank = ({ today: [tone], row }: (typeof fixes)[number]) =>
    2 * ['failed', 'not-run', 'passed', 'other'].indexOf(tone) - Number(row.cells.some(isLoss));
  const rows = fixes
    .sort((a, b) => rank(a) - rank(b))
    .map((fix) =>
      disclosure(
        fix.today[0],
        html`<span class="name"><b>${fix.id}</b> <span class="dim">${(fix.result ?? fix.retired)?.desc}</span></span> ${cellsOf(fix.row)} ${badge(...fix.today)}`,
        accountOf(fix, grid.snapshots, root),
      ),
    );
  const signers = ifRead(audit)?.ok ? ifRead(past)?.signers : undefined;
  return html`${historyCaveat(subject)}${grid.snapshots.length > 0 && [headOf(grid), signers && signingOf(signers)]}<div class="map">${rows}</div>`;
}

function todayOf({ result, retired }: Fix, { now }: Subject): [Tone, string] {
  if (result) return isRewrittenResult(result) ? ['not-run', 'Rewritten'] : TODAY[result.status];
  if (retired) return ['other', 'Retired'];
  return now instanceof Unread ? TODAY.unchecked : ['other', 'Not listed'];
}

/** What must be said above anything that is drawn from the history. */
export function historyCaveat({ past, audit, root }: Subject): Html | false {
  if (past instanceof Unread) return statement('not-run', 'Not read', past.why, root);
  if (!past || past.grid.snapshots.length === 0) return blank('No snapshot yet. `witness regen` makes the first.');
  if (audit instanceof Unread) return statement('not-run', 'Not audited', audit.why, root);
  const unproven = 'The history does not verify, so this is only what it claims. See Signatures.';
  return !audit?.ok && statement('failed', 'Unproven', unproven, root);
}

const isLoss = ({ value }: Run) => value === 'regressed';

function headOf({ snapshots, columns }: Grid): Html {
  const size = Math.ceil(snapshots.length / columns.length);
  const legend = Object.entries(RECORDED).map(
    ([status, words]) => html`<span><span class="cells key"><i class="${status} n1"></i></span> ${words}</span> `,
  );
  return html`<p class="legend">${legend}<span class="grow">${counted(snapshots.length, 'snapshot')}${size > 1 && `; a cell shows the worst of up to ${size}`}</span></p>
<div class="axis" aria-hidden="true"><span>Fix</span>${datesOf(snapshots)}<span>Now</span></div>`;
}

/** Which columns a trusted key vouches for. Anyone could have made the others. */
function signingOf(signers: Signer[]): Html {
  const cells = runsOf(
    bucketsOf(signers, MOST_COLUMNS).map((some) => (some.every(isVouchedFor) ? 'vouched' : 'absent')),
  );
  const share = `${signers.filter(isVouchedFor).length} of ${signers.length}`;
  return html`<div class="axis signing"><span>Signed by a trusted key</span> ${stripOf(cells, `${share} snapshots`)} <span>${share}</span></div>`;
}

export function datesOf(snapshots: Snapshot[]): Html {
  return html`<span class="dates">${[snapshots[0], snapshots.at(-1)].map((one) => html`<span>${day(one?.issuedAt ?? '')}</span>`)}</span>`;
}

function cellsOf({ cells }: Row): Html {
  const words = [...new Set(cells.map(({ value }) => RECORDED[value]))].join(', ') || 'no snapshot';
  return stripOf(cells, `History: ${words}`);
}

function stripOf(cells: Run<string>[], words: string): Html {
  const runs = cells.map(({ value, length }) => html`<i class="${value} n${length}"></i>`);
  return html`<span class="cells" role="img" aria-label="${words}">${runs}</span>`;
}

function accountOf({ result, entry, retired, isUnsigned, row }: Fix, snapshots: Snapshot[], root: string): Html {
  const { amended, commit } = entry ?? {};
  const { spells, earlier } = row;
  const at = (index: number) => `${short(snapshots[index]?.commit ?? '')} (${day(snapshots[index]?.issuedAt ?? '')})`;
  const lines = spells
    .toReversed()
    .map(
      ({ value, start, length }) =>
        html`<b>${RECORDED[value]}</b> in ${counted(length, 'snapshot')}: ${at(start)}${length > 1 && ` to ${at(start + length - 1)}`}<br>`,
    );
  const rest = earlier > 0 && `and ${counted(earlier, 'earlier change')}: see witness history timeline`;
  const { file, marker, absent } = result ?? retired ?? {};
  const kind = result?.evidence ?? (result?.hunks ? 'patch' : 'marker');
  return facts([
    ['Retired', retired && redacted(retired.retired ?? '', root)],
    ['Amended', amended && redacted(amended, root)],
    ['File', file && html`<code>${file}</code>${result?.movedTo && html`, moved to <code>${result.movedTo}</code>`}`],
    ['Commit', commit && code(short(commit))],
    // Few fixes are proven, so that word is worth a search.
    ['Evidence', result?.file && (kind === 'proven' ? EVIDENCE_WORDS[kind] : label(EVIDENCE_WORDS[kind]))],
    ['Tests', kind === 'proven' && label(NOT_RUN_HERE)],
    ['Marker', marker && code(marker)],
    ['Absent', absent && code(absent)],
    ['Now', result?.status === 'drift' && label(DRIFTS[result.reason ?? ''] ?? '')],
    ['Signed', isUnsigned && label('not yet')],
    ['History', lines.length > 0 && label(html`${lines}${rest}`)],
  ]);
}
