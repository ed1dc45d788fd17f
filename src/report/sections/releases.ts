import { groupBy } from '../../base/collections.js';
import { type Html, html } from '../../base/html.js';
import type { Verdict } from '../../releases/affected.js';
import type { Subject } from '../gather.js';
import { Unread } from '../part.js';
import { redacted } from '../redact.js';
import { badge, blank, statement, type Tone } from '../widgets.js';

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

export function releasesSection({ releases, root }: Subject): Html {
  if (releases instanceof Unread) return statement('not-run', 'Not read', releases.why, root);
  if (releases.length === 0) return blank('No registered fix, or no tag. `witness report --in` names other releases.');
  const targets = [...new Set(releases.map(({ target }) => target))];
  const rows = [...groupBy(releases, ({ fix }) => fix)].map(([fix, results]) => {
    // Older releases lack every later fix, so the newest gives the row its tone.
    const tone = TONES[results.at(-1)?.verdict ?? 'no-code'];
    const cells = results.map(
      ({ verdict, target }) => html`<td data-column="${redacted(target, root)}">${badge(TONES[verdict], verdict)}</td>`,
    );
    return html`<tr data-item="${tone}" tabindex="-1"><th scope="row">${fix} <span class="dim">${results[0]?.subject}</span></th>${cells}</tr>\n`;
  });
  return html`<div class="scroll"><table><thead><tr><th scope="col">Fix</th>${targets.map((target) => html`<th scope="col">${redacted(target, root)}</th>`)}</tr></thead><tbody>${rows}</tbody></table></div>
${blank(LEGEND)}`;
}
