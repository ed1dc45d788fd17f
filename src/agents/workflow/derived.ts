// Views of a workflow's ledger for people and other programs. Nothing reads them back.

import { join } from 'node:path';
import { replaceFile } from '../../../ledger/replace.js';
import { type Html, html } from '../../base/html.js';
import { duration } from '../../base/wording.js';
import type { Authenticity } from '../../evidence/journal.js';
import type { FlowEvent } from './events.js';
import { type State, staysOf } from './state.js';

export type FlowSummary = ReturnType<typeof summaryOf>;

type Recorded = { state: State; authenticity: Authenticity };

export function summaryOf({ state, authenticity }: Recorded) {
  return {
    id: state.start.id,
    preset: state.start.preset,
    phase: state.phase.name,
    /** Null until it is closed. */
    outcome: state.closed?.outcome ?? null,
    started_at: state.startedAt,
    spec: state.spec,
    phase_transitions: state.transitions,
    phases_completed: state.completed,
    phases_skipped: state.skipped,
    tdd_red_confirmed: state.redConfirmed,
    fix_loop_iterations: state.fixLoops,
    limits: state.limits,
    verdict: state.verdict,
    override_used: state.overrideUsed,
    /** Of the newest review. */
    findings: state.review?.findings ?? [],
    /** What the supervisor needs from the person. */
    waiting: state.waiting ?? null,
    authenticity,
  };
}

/** What is written into a workflow's folder after each event. The first keeps all three out of commits. */
export const DERIVED = ['.gitignore', 'state.json', 'timeline.html'];

export function writeDerived(folder: string, flow: Recorded): void {
  const write = (name: string, text: string) => replaceFile(join(folder, name), text);
  write('.gitignore', DERIVED.map((name) => `/${name}\n`).join(''));
  write('state.json', `${JSON.stringify(summaryOf(flow), null, 2)}\n`);
  const page = html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark">
<title>${flow.state.start.id}</title>
<style>body { font: 15px/1.5 system-ui; margin: 2rem } th, td { text-align: left; vertical-align: top; padding: 0.2rem 1rem 0.2rem 0 }</style>
<h1>${flow.state.start.id}</h1>
<p>${flow.state.start.preset}: ${flow.state.closed?.outcome ?? `in ${flow.state.phase.name}`}, ${flow.authenticity}</p>
${timelineOf(flow.state)}
</html>
`;
  write('timeline.html', page.text);
}

export function timelineOf(state: State): Html {
  const stays = staysOf(state);
  let entered = 0;
  const rows = state.events.map((event) => {
    const stay = stays[entered]?.from === event.at && (event.move || event.start) ? stays[entered++] : undefined;
    const time = stay && stay.seconds !== null && duration(stay.seconds);
    return html`<tr><td>${event.at.slice(0, 19).replace('T', ' ')}</td><td>${event.type}</td><td>${describeEvent(event)}</td><td>${stay?.phase}</td><td>${time}</td></tr>\n`;
  });
  return html`<table>\n<thead><tr><th>time (UTC)</th><th>event</th><th>what</th><th>phase entered</th><th>stay</th></tr></thead>\n${rows}</table>`;
}

function describeEvent({ verdict, review, red, finding, limits, wait, close, exhausted, reason }: FlowEvent): string {
  const words = [
    verdict &&
      `${verdict.agent}: ${verdict.claimed}${verdict.status === verdict.claimed ? '' : `, found to be ${verdict.status}`}`,
    review && `${review.verdict}, findings: ${review.findings.length}`,
    red !== undefined && (red ? 'the tests fail' : 'not red'),
    finding && `finding ${finding.n}: ${finding.resolution}`,
    limits && `${limits.loc} lines, ${limits.files} files, ${limits.loops} loops`,
    exhausted && 'the fix loops are used up',
    wait && `waits: ${wait.why}`,
    close?.outcome,
    reason,
  ];
  return words.filter(Boolean).join('; ');
}
