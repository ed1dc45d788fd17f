import { groupBy } from '../../base/collections.js';
import { type Html, html } from '../../base/html.js';
import { sample } from '../../base/wording.js';
import type { Verdict } from '../../releases/affected.js';
import type { Subject } from '../gather.js';
import { Unread } from '../part.js';
import { redacted } from '../redact.js';
import type { Cell } from '../releases.js';
import { badge, blank, hunkDiff, statement, type Tone } from '../widgets.js';

const TONES: Record<Verdict, Tone> = {
  present: 'passed',
  absent: 'failed',
  partial: 'failed',
  rewritten: 'not-run',
  'no-code': 'other',
  'not-checked': 'not-run',
};

const LEGEND =
  'Absent: the release does not have the fix. Partial: it has only some of it. Rewritten: its code is neither the fixed nor the unfixed one. No-code: the code that the fix changes was not found. No test was run.';

const PASTS = { lost: 'lost since', before: 'before the fix', beside: 'never had it' };

const WORST_FIRST: Tone[] = ['failed', 'not-run', 'other', 'passed'];
const MOST_PLACES = 10;

/** Every old release lacks the later fixes, which is no fault of its own. */
const toneOf = ({ verdict, past }: Cell): Tone => (past === 'before' ? 'other' : TONES[verdict]);

export function releasesSection({ releases, root }: Subject): Html {
  if (releases instanceof Unread) return statement('not-run', 'Not read', releases.why, root);
  const leftOut = releases.leftOut.map((why) => statement('not-run', 'No column', why, root));
  if (releases.cells.length === 0)
    return html`${leftOut}${blank('No registered fix, or no tag. `witness report --in` names other releases.')}`;
  const targets = [...new Set(releases.cells.map(({ target }) => target))];
  const rankOf = (cells: Cell[]) => Math.min(...cells.map((cell) => WORST_FIRST.indexOf(toneOf(cell))));
  const ofFixes = [...groupBy(releases.cells, ({ fix }) => fix)].sort(([, a], [, b]) => rankOf(a) - rankOf(b));
  const rows = ofFixes.map(([fix, cells]) => {
    const tones = new Set([...cells.map(toneOf), TONES[cells.at(-1)?.verdict ?? 'no-code']]);
    if (tones.has('failed')) tones.delete('passed');
    return html`<tr data-item="${[...tones].join(' ')}" tabindex="-1"><th scope="row">${fix} <span class="dim">${cells[0]?.subject}</span></th>${cells.map((cell) => cellOf(cell, root))}</tr>\n`;
  });
  return html`${leftOut}<div class="scroll"><table class="releases"><thead><tr><th scope="col">Fix</th>${targets.map((target) => html`<th scope="col">${redacted(target, root)}</th>`)}</tr></thead><tbody>${rows}</tbody></table></div>
${blank(LEGEND)}`;
}

function cellOf(cell: Cell, root: string): Html {
  const { verdict, past, why, hunks, unfixed } = cell;
  const target = redacted(cell.target, root);
  const places = verdict === 'no-code' ? [] : hunks.map(({ file, line }) => `${file}:${line}`);
  const lines = unfixed.length > 0 ? unfixed.map(hunkDiff) : html`<code>${sample(places, MOST_PLACES)}</code>`;
  return html`<td data-column="${target}"><details><summary>${badge(toneOf(cell), verdict)} <span class="dim">${past && PASTS[past]}</span></summary><div class="more"><p>${target}: ${verdict}, ${redacted(why, root)}</p>${lines}</div></details></td>`;
}
