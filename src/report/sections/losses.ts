// Lost work: a registered fix with every place and culprit, and an accident with all that it has taken back.
import { groupBy } from '../../base/collections.js';
import { type Html, html } from '../../base/html.js';
import { counted, sample, shellWord, short } from '../../base/wording.js';
import { describeLoss, requestAfter } from '../../fixes/wording.js';
import { UNCOMMITTED } from '../../git/draft.js';
import type { LostFix } from '../../scan/lost-fix.js';
import type { Loss } from '../../scan/wording.js';
import { type Excerpt, fileOf } from '../excerpts.js';
import type { Lost, Place } from '../losses.js';
import { ifRead, type Part, Unread } from '../part.js';
import { redacted } from '../redact.js';
import { badge, code, day, diff, disclosure, facts, hunkDiff, label, type Tone } from '../widgets.js';

export function lossOf({ id, result, regression, places }: Lost, root: string, open: boolean): Html {
  const snapshot = (commit?: string | null, time?: string | null) => time && `${short(commit ?? '')} (${day(time)})`;
  const lastPass = snapshot(regression?.lastPassCommit, regression?.lastPassIssuedAt) ?? label('none');
  const firstLoss =
    snapshot(regression?.regressedAtCommit, regression?.regressedAtIssuedAt) ?? label('not recorded yet');
  const bracket: Parameters<typeof facts>[0] = [
    ['Last pass', regression && lastPass],
    ['First loss', regression && firstLoss],
  ];
  const groups = groupBy(places, ({ result }) => `${result.culprit?.commit} ${result.culpritNote} ${fileOf(result)}`);
  const blocks = [...groups.values()].map((some, at) => placesOf(some as [Place], at === 0 ? bracket : [], root));
  const recorded = facts([
    ['What', label('lost when it was last checked')],
    ['Culprit', regression?.culpritNote],
    ...bracket,
  ]);
  const culprits = [...new Set(places.flatMap(({ result }) => (result.culprit ? short(result.culprit.commit) : [])))];
  return disclosure(
    'failed',
    html`${badge('failed', result?.status === 'missing' ? 'Missing' : 'Regressed')} <b>${id}</b> <span class="grow">${result?.desc}</span> <span class="dim">${culprits.length > 0 && label(`lost in ${sample(culprits)}`)}</span>`,
    blocks.length > 0 ? html`${blocks}` : recorded,
    open,
  );
}

/** Those of one file and one culprit. */
function placesOf(places: [Place], bracket: Parameters<typeof facts>[0], root: string): Html {
  const [{ result, request, excerpt }] = places;
  const [{ culprit, culpritNote }, file] = [result, fileOf(result)];
  const lines = places.flatMap((one) => one.result.line ?? []);
  const where = lines.length > 0 ? `, ${lines.length > 1 ? 'lines' : 'line'} ${lines.join(', ')}` : '';
  const marker = result.reason === 'came-back' ? result.absent : result.marker || result.absent;
  const blame =
    culprit &&
    html`<code>${short(culprit.commit)}</code> <b>${culprit.subject}${requestAfter(culprit.subject, request)}</b><br><span class="dim">${culprit.author}, ${day(culprit.date)}</span>`;
  const command = culprit && html`${label('git show -m')} ${short(culprit.commit)} -- ${shellWord(culprit.file)}`;
  const account = facts([
    ['What', label(describeLoss(result.reason, file) + where)],
    ['File', !culprit && !excerpt && code(file)],
    ['Marker', !result.hunks && code(marker)],
    ['Culprit', blame ?? culpritNote],
    ['Landed in', culprit && culprit.landedIn !== culprit.commit && code(short(culprit.landedIn))],
    ...bracket,
    ['See', command && code(command)],
  ]);
  // Two places may be in one hunk of the diff. Where there is no diff, the fix's own lines say what to put back.
  const diffs = [...groupBy(places, (one) => ifRead(one.excerpt)?.lines.join('\n') ?? one).values()].map(([one]) =>
    one?.result.hunks && !ifRead(one.excerpt)
      ? one.result.hunks.map(hunkDiff)
      : one?.excerpt && excerptOf(one.excerpt, culprit?.file ?? `${file}, not committed`, root),
  );
  return html`<div class="loss">${account}<div class="diffs">${diffs}</div></div>`;
}

function excerptOf(excerpt: Part<Excerpt>, file: string, root: string): Html {
  if (excerpt instanceof Unread) return html`<p class="dim">No diff: ${redacted(excerpt.why, root)}</p>`;
  const rest = excerpt.leftOut > 0 && label(` · ${counted(excerpt.leftOut, 'more line')} not shown`);
  return diff(html`${file}${rest}`, excerpt.lines);
}

export function accidentOf(loss: Loss, open: boolean): Html {
  const [{ undoneBy }] = loss;
  const [tone, state]: [Tone, string] = loss.some(({ fails }) => fails)
    ? ['failed', 'Still lost']
    : ['other', loss.some(({ stillLost }) => stillLost) ? 'Looks deliberate' : 'No longer lost'];
  const isPending = undoneBy.commit === UNCOMMITTED;
  const signs = [...new Set(loss.flatMap(({ signs }) => signs))].map((sign) => html`${sign}<br>`);
  return disclosure(
    tone,
    html`${badge(tone, state)} <b>${isPending ? 'The uncommitted change' : short(undoneBy.commit)}</b> <span class="grow">${!isPending && undoneBy.subject}</span> <span class="dim">${label(`takes back ${counted(loss.length, 'commit')}`)}</span>`,
    html`${facts([['Why', html`${signs}`]])}${loss.map(workOf)}`,
    open,
  );
}

function workOf({ fix, files, extent, stillLost, security, purpose, reason, hunks = [] }: LostFix): Html {
  const account = facts([
    ['Taken back', html`${code(short(fix.commit))} <b>${fix.subject}</b> ${security && badge('failed', 'Security')}`],
    ['Its message', purpose],
    ['What', html`${label(`${Math.round(extent * 100)}% of it, in`)} ${files.join(', ')}`],
    ['Today', label(stillLost ? 'still lost' : 'put back, or changed again since')],
    ['Reason', reason],
  ]);
  return html`<div class="loss">${account}<div class="diffs">${hunks.map(hunkDiff)}</div></div>`;
}
