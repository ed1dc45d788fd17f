import { counted, duration, sample, short } from '../../src/base/wording.js';
import { EVIDENCE_WORDS } from '../../src/fixes/evidence.js';
import type { RecordedStatus } from '../../src/fixes/snapshot.js';
import { describeBlame, describeLoss, title } from '../../src/fixes/wording.js';
import type { HistoryAudit, HistoryProblem } from '../../src/history/audit.js';
import type { HistoryEntry, TimelinePoint } from '../../src/history/queries.js';
import type { Regression } from '../../src/history/regressions.js';
import { stripOf } from '../../src/history/strip.js';
import type { SimilarSnapshot, Trends } from '../../src/history/trends.js';
import { detail, failed, type Line, notable, notRun, paragraphs, passed } from './terminal.js';

const MARKS = { pass: passed, regressed: failed, unchecked: notRun, absent: (text: string) => `  ${text}` };
const CELLS = { pass: '✓', regressed: '✗', unchecked: '?', absent: '·' };
const WIDTH = 72;

export function regressionLines(row: Regression): Line[] {
  const snapshot = (commit: string | null, time: string | null) =>
    commit !== null && time !== null && `${short(commit)} (${time.slice(0, 10)})`;
  const lastPass =
    snapshot(row.lastPassCommit, row.lastPassIssuedAt) ||
    (row.lastPassCommit ? `${short(row.lastPassCommit)} (between two snapshots)` : 'none');
  const firstLoss = snapshot(row.regressedAtCommit, row.regressedAtIssuedAt) || 'not recorded yet';
  return [
    failed(title(row)),
    ...(row.file === null ? [] : [describeLoss(row.reason, row.file), ...describeBlame(row)].map(detail)),
    detail(`snapshots: last pass ${lastPass}, first loss ${firstLoss}`),
  ];
}

export function entryLine({ issuedAt, commit, summary, entry }: HistoryEntry): Line {
  return `${issuedAt}  ${short(commit)}  ${summary.verified} of ${summary.totalFixes} present  entry ${entry.slice(0, 12)}`;
}

type MergedPoint = TimelinePoint & { merged: RecordedStatus };

export function timelineLines(points: MergedPoint[]): Line[] {
  return paragraphs(points.map(pointLine), stripLines(points.map(({ merged }) => merged)));
}

function pointLine({ issuedAt, commit, status, evidence, merged, reason }: MergedPoint): Line {
  const shown = status === 'absent' ? '' : `  (${EVIDENCE_WORDS[evidence ?? 'marker']})`;
  const words = merged === status ? status : `${merged}, though ${status} on its own branch`;
  return MARKS[merged](`${issuedAt}  ${short(commit)}  ${words}${shown}${reason ? `  ${reason}` : ''}`);
}

/** It comes last, where a long list leaves it on the screen. */
function stripLines(statuses: RecordedStatus[]): Line[] {
  const strip = stripOf(statuses, WIDTH);
  const legend = Object.entries(CELLS).flatMap(([status, cell]) => {
    const count = statuses.filter((one) => one === status).length;
    return count > 0 ? `${cell} ${count} ${status}` : [];
  });
  const scale =
    statuses.length > WIDTH ? `; each mark is the worst of up to ${Math.ceil(statuses.length / WIDTH)}` : '';
  return [
    strip.map((status) => CELLS[status]).join(''),
    { tone: 'dim', text: `${legend.join('  ')}  (oldest first${scale})` },
  ];
}

export function trendLines({
  entries,
  stillLost,
  flapping,
  alwaysDrifting,
  repairs,
  medianRepairSeconds: median,
}: Trends): Line[] {
  return paragraphs(
    stillLost.map(({ id, sinceCommit, since }) =>
      failed(`${id}  lost since ${short(sinceCommit)} (${since.slice(0, 10)})`),
    ),
    flapping.map(({ id, losses }) => notable(`${id}  flaps: lost ${losses} times`)),
    alwaysDrifting.map(({ id, changes, steps }) =>
      notable(`${id}  always drifts: its file changed in ${changes} of ${steps} snapshots`),
    ),
    repairs.flatMap(({ id, repairedAtCommit, amended }) =>
      amended === undefined
        ? []
        : notable(`${id}  was repaired by an amendment at ${short(repairedAtCommit)}: ${amended}`),
    ),
    [
      `${counted(entries, 'snapshot')} · ${counted(repairs.length, 'repair')}${median === null ? '' : ` · median time to repair ${duration(median)}`}`,
    ],
  );
}

export function snapshotLine({ similarity, commit, issuedAt, differences }: SimilarSnapshot): Line {
  const statuses = differences.length === 0 ? 'same statuses' : `differs in ${sample(differences)}`;
  return `${String(Math.floor(similarity * 100)).padStart(3)}%  ${short(commit)}  ${issuedAt}  ${statuses}`;
}

function remedyFor({ code, entry, line, message }: HistoryProblem): string {
  if (code === 'torn') return '`witness regen` removes it';
  if (message.includes('conflict')) return 'run `witness resolve`';
  if (entry === null || line === null)
    return 'restore the history from Git, or start on from here with `witness regen`';
  const restore =
    code === 'missing-parent'
      ? 'restore it with `witness resolve --base <a revision that has it>`, or'
      : 'if it cannot be undone';
  return `${restore}: witness history disown ${entry.slice(0, 12)} --reason "…"`;
}

export function auditLines({ ok, entries, signers, revokedSince, disowned, problems }: HistoryAudit): Line[] {
  const tally = {
    'signed by a trusted key': signers.trusted - revokedSince,
    'signed by a key since revoked': revokedSince,
    'self-attested': signers.selfAttested,
    'from version 1': signers.unsigned,
    disowned: disowned.length,
  };
  const counts = Object.entries(tally).flatMap(([name, count]) => (count > 0 ? `${count} ${name}` : []));
  return paragraphs(
    problems.flatMap((problem) => [
      failed(`${problem.line === null ? '' : `line ${problem.line}: `}${problem.message}`),
      detail(remedyFor(problem)),
    ]),
    disowned.map(({ entry, reason }) => notable(`disowned ${entry.slice(0, 12)}: ${reason}`)),
    [
      (ok ? passed : failed)(
        [counted(entries, 'entry', 'entries'), ...counts, counted(problems.length, 'problem')].join(' · '),
      ),
    ],
  );
}
