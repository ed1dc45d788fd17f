import { type Html, html } from '../../base/html.js';
import { counted, duration, short } from '../../base/wording.js';
import type { Snapshot } from '../../fixes/snapshot.js';
import type { Subject } from '../gather.js';
import type { Grid } from '../grid.js';
import { ifRead } from '../part.js';
import { redacted } from '../redact.js';
import { day } from '../widgets.js';
import { datesOf, historyCaveat } from './heat-map.js';

/** Each list names this many, and counts the rest. */
const MOST = 8;

export function trendsSection(subject: Subject): Html {
  const past = ifRead(subject.past);
  if (!past || past.grid.snapshots.length === 0) return html`${historyCaveat(subject)}`;
  const { stillLost, flapping, alwaysDrifting, repairs, medianRepairSeconds: median } = past.trends;
  const lostIn = ({ notPassing }: Snapshot) =>
    [...(notPassing?.values() ?? [])].filter((one) => one === 'regressed').length;
  const repaired = ({ seconds, amended }: (typeof repairs)[number]) =>
    html`after ${duration(seconds)}${amended && html`, by an amendment: ${redacted(amended, subject.root)}`}`;
  return html`${historyCaveat(subject)}<div class="charts">
${chart('Registered fixes', 'registered', past.grid, ({ ids }) => [...ids].length)}
${chart('Lost fixes', 'lost', past.grid, lostIn)}</div>
<div class="lists">
${list('Lost in the newest snapshot', stillLost, ({ since, sinceCommit }) => `since ${short(sinceCommit)}, ${day(since)}`)}
${list('Lost more than once', flapping, ({ losses }) => counted(losses, 'loss', 'losses'))}
${list('Always drifting', alwaysDrifting, ({ changes, steps }) => `changed in ${changes} of ${steps} steps`)}
${list(median === null ? 'Repaired' : `Repaired, median ${duration(median)}`, repairs.toReversed(), repaired)}
</div>`;
}

function chart(title: string, kind: string, { snapshots, columns }: Grid, measure: (one: Snapshot) => number): Html {
  const values = columns.map((column) => column.reduce((most, one) => Math.max(most, measure(one)), 0));
  const most = Math.max(...values);
  const bars = values.map((value, x) => {
    // One loss beside a thousand still gets a bar that can be seen.
    const height = value === 0 ? 0 : Math.max(5, Math.round((100 * value) / most));
    return html`<rect x="${x * 10 + 1}" y="${100 - height}" width="8" height="${height}"><title>${day(columns[x]?.[0]?.issuedAt ?? '')}: ${value}</title></rect>`;
  });
  const words = `${snapshots.slice(-1).map(measure).join()} in the newest snapshot, at most ${most}`;
  return html`<figure class="chart ${kind}"><figcaption><b>${title}</b> <span class="dim">${words}</span></figcaption>
<svg viewBox="0 0 ${values.length * 10} 100" preserveAspectRatio="none" role="img" aria-label="${title}: ${words}">${bars}</svg>${datesOf(snapshots)}</figure>`;
}

function list<T extends { id: string }>(title: string, rows: T[], words: (row: T) => string | Html): Html {
  const items = rows
    .slice(0, MOST)
    .map((row) => html`<li><b>${row.id}</b> <span class="dim">${words(row)}</span></li>`);
  const rest =
    rows.length > MOST &&
    html`<li class="dim">and ${rows.length - MOST} more: see <code>witness history trends</code></li>`;
  return html`<div><h4>${title}</h4><p class="figure">${rows.length}</p><ul>${items}${rest}</ul></div>`;
}
