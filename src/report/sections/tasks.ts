import type { RunStatus } from '../../agents/tasks/evidence.js';
import { groupBy } from '../../base/collections.js';
import { type Html, html } from '../../base/html.js';
import type { Outcome } from '../../base/outcome.js';
import { counted, sample, short } from '../../base/wording.js';
import type { Subject } from '../gather.js';
import { Unread } from '../part.js';
import { redacted } from '../redact.js';
import { describeSigner } from '../signers.js';
import type { Box, Run, Tasks } from '../tasks.js';
import {
  badge,
  blank,
  day,
  disclosure,
  facts,
  label,
  mark,
  nameOf,
  SIGNERS,
  statement,
  type Tone,
} from '../widgets.js';

const MOST_FILES = 20;
/** More in one list are folded into one item. */
const MOST_BOXES = 5;

const STATUSES: Record<RunStatus, [Tone, string]> = {
  verified: ['passed', 'Verified'],
  'manually-accepted': ['manual', 'Accepted by hand'],
  'implemented-unverified': ['not-run', 'Not verified'],
  'no-change': ['not-run', 'No change'],
  cancelled: ['not-run', 'Cancelled'],
  failed: ['failed', 'Failed'],
  blocked: ['failed', 'Blocked'],
  'timed-out': ['failed', 'Timed out'],
};

/** What a run that earned its box is called once no ticked box rests on it. */
const BOXES: Record<Exclude<Box, 'ticked'>, [Tone, string]> = {
  unticked: ['not-run', 'Unticked since'],
  superseded: ['other', 'Superseded'],
  gone: ['other', 'No longer listed'],
  unread: ['not-run', 'List not read'],
};

const OUTCOMES: Record<Outcome['outcome'], string> = { passed: 'passed', failed: 'failed', 'not-run': 'did not run' };

export function tasksSection({ tasks, root }: Subject): Html {
  if (tasks instanceof Unread) return statement('not-run', 'Not read', tasks.why, root);
  const items = [
    ...tasks.problems.map((problem) => statement('failed', 'Does not verify', problem, root)),
    ...[...groupBy(tasks.unearned, ({ file }) => file)].map(([file, boxes]) => unearnedOf(file, boxes, root)),
    ...tasks.runs.map((run) => runOf(run, root)),
  ];
  return items.length > 0 ? html`${items}` : blank('No task evidence. `witness task run` records it.');
}

function unearnedOf(file: string, boxes: Tasks['unearned'], root: string): Html {
  const title = 'Ticked, no evidence';
  const lines = boxes.map(({ line, text }) => html`${text} (${file}:${line})`);
  if (boxes.length <= MOST_BOXES) return html`${lines.map((line) => statement('failed', title, line, root))}`;
  const summary = html`${badge('failed', title)} <span class="grow">${counted(boxes.length, 'box', 'boxes')} in ${file}</span>`;
  return disclosure('failed', summary, html`<ul>${lines.map((line) => html`<li>${line}</li>`)}</ul>`);
}

/** A command's arguments and output, and a runner's own summary, may hold secrets. They stay out. */
function runOf(run: Run, root: string): Html {
  const { task, acceptance, changes, changedSince, box, signer } = run;
  const isOutdated = run.ok && box !== 'ticked';
  const [tone, status] = isOutdated ? BOXES[box] : STATUSES[run.status];
  const checks = (rows: (Outcome & { name: string })[]) =>
    rows.length > 0 &&
    html`${rows.map(({ name, outcome, why }) => {
      const line = html`${mark(outcome)} <b>${name}</b> ${OUTCOMES[outcome]}: <span class="dim">${redacted(why, root)}</span><br>`;
      return outcome === 'passed' ? label(line) : line;
    })}`;
  const files = changes.map(({ path, kind, added, deleted }) => `${path} (${kind}, +${added} −${deleted})`);
  const alone = acceptance?.over ? `By itself the run was: ${acceptance.over}.` : 'No check was run.';
  return disclosure(
    acceptance ? [tone, 'manual'] : tone,
    html`${badge(tone, status)} <b>${task.id}</b> <span class="grow">${task.text}</span> ${changedSince.length > 0 && badge('not-run', 'Changed since')} ${badge(...SIGNERS[signer.kind])} <span class="dim">${day(run.at)}</span>`,
    facts([
      ['Then', isOutdated && label(`The run ended as ${run.status}, and ticked the box.`)],
      [
        'Reason',
        acceptance &&
          html`${redacted(acceptance.reason, root)}<br><span class="dim label">A person's word. ${alone}</span>`,
      ],
      ['Conditions', checks(run.conditions)],
      ['Commands', checks(run.commands)],
      ['Changes', sample(files, MOST_FILES)],
      ['Tests changed', sample(run.testsChanged, MOST_FILES)],
      ['Changed since', sample(changedSince, MOST_FILES)],
      ['Task', redacted(`${run.tasksFile}:${task.line}${run.head ? `, at ${short(run.head)}` : ''}`, root)],
      ['Evidence', html`<code>${run.runId}</code>, by ${nameOf(run.actor)}, ${label(describeSigner(signer))}`],
    ]),
  );
}
