import { type Html, html } from '../../base/html.js';
import type { Finding, Outcome } from '../../gate/finding.js';
import type { Subject } from '../gather.js';
import { Unread } from '../part.js';
import { redacted } from '../redact.js';
import { blank, statement, type Tone } from '../widgets.js';

const OUTCOMES: Record<Exclude<Outcome, 'passed'>, [Tone, string]> = {
  failed: ['failed', 'Fails the gate'],
  'not-run': ['not-run', 'Not checked'],
  notice: ['other', 'For review'],
};

/** Their culprits and their code are under "Broken now". */
const SHOWN_BELOW: unknown[] = ['newlyRegressed', 'stillRegressed'];

/** These quote descriptions and code. A path or a hash in them is the repository's, and a changed marker may differ just there. */
const QUOTING: unknown[] = [...SHOWN_BELOW, 'rewritten', 'moved', 'undone', 'dropped', 'changed', 'amended'];

export function changeSection({ change, root }: Subject): Html {
  if (!change) return blank('No base was named, so the gate did not run.');
  if (change instanceof Unread) return statement('not-run', 'Not checked', change.why, root);
  const items = change.judgement.findings.map((finding) => findingOf(finding, root));
  return html`${items}${blank(`${items.some(Boolean) ? 'These are the findings of' : 'Nothing was found by'} \`${change.command}\`. No test was run.`)}`;
}

function findingOf({ kind, title, details = [] }: Finding, root: string): Html | false {
  if (kind.outcome === 'passed') return false;
  const lines = SHOWN_BELOW.includes(kind.key) ? details.slice(0, 1) : details;
  const isQuoting = QUOTING.includes(kind.key);
  const text = lines.join('\n');
  const more = text !== '' && html`<pre class="dim">${isQuoting ? text : redacted(text, root)}</pre>`;
  // The title of an amendment is its reason.
  const words = isQuoting && kind.key !== 'amended' ? html`${title}` : title;
  return statement(...OUTCOMES[kind.outcome], words, root, more);
}
