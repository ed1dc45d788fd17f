import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Html, html } from '../base/html.js';
import { REPORT_MARK } from '../workspace/file-kinds.js';
import type { Subject } from './gather.js';
import { MOST_COLUMNS } from './grid.js';
import { changeSection } from './sections/change.js';
import { heatMapSection } from './sections/heat-map.js';
import { nowSection } from './sections/now.js';
import { overview, WORST_FIRST } from './sections/overview.js';
import { releasesSection } from './sections/releases.js';
import { signaturesSection } from './sections/signatures.js';
import { tasksSection } from './sections/tasks.js';
import { trendsSection } from './sections/trends.js';
import { workflowsSection } from './sections/workflows.js';
import { verdictOf } from './verdict.js';

const SECTIONS = [
  ['change', 'This change', changeSection],
  ['now', 'Broken now', nowSection],
  ['history', 'History', heatMapSection],
  ['releases', 'Releases', releasesSection],
  ['trends', 'Trends', trendsSection],
  ['signatures', 'Signatures', signaturesSection],
  ['tasks', 'Tasks', tasksSection],
  ['workflows', 'Workflows', workflowsSection],
] as const;

const FILTERS = { '': 'Any status', failed: 'Broken', 'not-run': 'Not checked', manual: 'By hand', passed: 'Passed' };

export function pageOf(unsorted: Subject[], madeAt: Date): string {
  const rank = (subject: Subject) => WORST_FIRST.indexOf(verdictOf(subject).outcome);
  const subjects = unsorted.toSorted((a, b) => rank(a) - rank(b));
  const several = subjects.length > 1;
  const script = asset('page.js');
  // The policy allows no style attribute, so each width that a run of cells can have is a class.
  const widths = Array.from({ length: MOST_COLUMNS }, (_, index) => `.n${index + 1}{--n:${index + 1}}`);
  const style = [...['page.css', 'items.css', 'tables.css', 'history.css'].map(asset), ...widths].join('');
  const policy = `default-src 'none'; script-src ${hashOf(script)}; style-src ${hashOf(style)}; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'`;
  const shown = SECTIONS.filter(([id]) => id !== 'change' || subjects.some(({ change }) => change));
  const sections = shown.map(([id, title, render]) => {
    const cards = subjects.map(
      (subject, index) =>
        html`<div class="card" id="${id}-${index}" data-repository="${index}">${several && html`<h3>${subject.name}</h3>`}${render(subject)}<p class="blank filtered" hidden></p></div>\n`,
    );
    return html`<section id="${id}" aria-labelledby="${id}-title"><h2 id="${id}-title">${title}</h2>\n${cards}</section>\n`;
  });
  return html`<!doctype html>
<html lang="en" ${REPORT_MARK}>
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${new Html(policy)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${several ? `${subjects.length} repositories` : subjects[0]?.name} · witness report</title>
<style>${new Html(style)}</style>
</head>
<body>
<header><div class="bar"><b class="brand">git-witness</b>
<nav aria-label="Sections">${shown.map(([id, title]) => html`<a href="#${id}">${title}</a>`)}</nav>
${controls(subjects)}</div></header>
<main>
${overview(subjects)}
<p id="matches" role="status"></p>
${sections}</main>
<footer><span>Made ${madeAt.toISOString().slice(0, 16).replace('T', ' ')} UTC. This page is not signed: <code>witness verify</code> and <code>witness ci</code> are the proof.</span>
<span><kbd>/</kbd> search <kbd>j</kbd> <kbd>k</kbd> move <kbd>Enter</kbd> open <kbd>Esc</kbd> clear <kbd>t</kbd> theme</span></footer>
<script type="module">${new Html(script)}</script>
</body>
</html>
`.text;
}

/** Hidden until the script runs: without it the page still shows everything. */
function controls(subjects: Subject[]): Html {
  const options = (pairs: [string | number, string][]) =>
    pairs.map(([value, name]) => html`<option value="${value}">${name}</option>`);
  const repositories = options([['', 'All repositories'], ...subjects.map(({ name }) => name).entries()]);
  return html`<div id="controls" role="search" hidden>
<input id="search" type="search" placeholder="Search" aria-label="Search" aria-keyshortcuts="/" autocomplete="off">
<select id="status" aria-label="Status">${options(Object.entries(FILTERS))}</select>
<select id="repository" aria-label="Repository"${subjects.length === 1 && html` hidden`}>${repositories}</select>
<button id="theme" type="button" aria-label="Dark theme" aria-keyshortcuts="t">◐</button></div>`;
}

/** By the package's own name, which leads to the same folder from the library and from the bundled command line. */
function asset(name: string): string {
  const library = dirname(createRequire(import.meta.url).resolve('git-witness'));
  // A browser hashes the text after it has made every line ending a line feed.
  return readFileSync(join(library, 'report/assets', name), 'utf8').replaceAll('\r\n', '\n');
}

function hashOf(text: string): string {
  return `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
}
