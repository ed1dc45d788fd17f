import { Html, html } from '../base/html.js';
import type { Outcome } from '../base/outcome.js';
import type { ShownHunk } from '../match/shown.js';
import { redacted } from './redact.js';
import type { Signer } from './signers.js';

/** What the filters choose by. `other` claims nothing, as for a workflow that is still open. */
export type Tone = Outcome['outcome'] | 'manual' | 'other';

const MARKS: Record<Tone, string> = { passed: '✓', failed: '✗', 'not-run': '?', manual: '✎', other: '○' };

/** Only a key that is trusted today earns a tick. */
export const SIGNERS: Record<Signer['kind'], [Tone, string]> = {
  unsigned: ['other', 'unsigned'],
  'self-attested': ['other', 'self-attested'],
  revoked: ['not-run', 'under a revoked key'],
  proposed: ['not-run', 'under a proposed key'],
  pinned: ['passed', 'signed'],
  trusted: ['passed', 'signed'],
};

export function mark(tone: Tone): Html {
  return html`<span class="mark ${tone}" aria-hidden="true">${MARKS[tone]}</span>`;
}

/** A colour never comes without a mark and words. */
export function badge(tone: Tone, words: string): Html {
  return html`<span class="badge ${tone}"><span aria-hidden="true">${MARKS[tone]}</span> ${words}</span>`;
}

/** Words that many items have, and that search therefore passes over. */
export function label(words: Html | string): Html {
  return html`<span class="label">${words}</span>`;
}

export const code = (text: Html | string | null | undefined) => html`<code>${text}</code>`;

/** One thing that search, filters and keys know of, which opens to show more. The filter of any of its tones finds it. */
export function disclosure(tones: Tone | Tone[], summary: Html, body: Html, open = false): Html {
  return html`<details data-item="${[...new Set([tones].flat())].join(' ')}"${open && html` open`}><summary>${summary}</summary><div class="more">${body}</div></details>\n`;
}

/** A message is redacted. The repository's own text is given as `Html`, and is shown as it is. */
export function statement(tone: Tone, title: string, words: string | Html, root: string, more?: Html | false): Html {
  const shown = words instanceof Html ? words : withCode(redacted(words, root));
  return html`<div class="statement" data-item="${tone}" tabindex="-1">${badge(tone, title)} <div>${shown}${more}</div></div>\n`;
}

export function blank(words: string): Html {
  return html`<p class="blank">${withCode(html`${words}`)}</p>`;
}

/** Messages put commands between backticks. */
function withCode({ text }: Html): Html {
  return new Html(text.replace(/`([^`]+)`/g, '<code>$1</code>'));
}

export function facts(pairs: [name: string, value: Html | string | null | undefined | false][]): Html {
  return html`<dl>${pairs.map(([name, value]) => value && html`<dt>${name}</dt> <dd>${value}</dd> `)}</dl>`;
}

const LINE_KINDS: Record<string, string> = { '-': 'removed', '+': 'added', '@': 'range' };

/** `lines` are those of a unified diff. */
export function diff(caption: Html | string, lines: string[]): Html {
  const rows = lines.map((line) => html`<span class="${LINE_KINDS[line.charAt(0)]}">${line}\n</span>`);
  return html`<figure class="diff"><figcaption>${caption}</figcaption><pre>${rows}</pre></figure>`;
}

/** From the lines that should be there to those that are. */
export function hunkDiff({ file, line, fixed, found }: ShownHunk): Html {
  return diff(`${file}:${line}`, [...fixed.map((text) => `-${text}`), ...found.map((text) => `+${text}`)]);
}

/** Without the address. */
export const nameOf = (actor: string) => actor.replace(/ <[^<]*>$/, '');

export function day(time: string): string {
  return time.slice(0, 10);
}
