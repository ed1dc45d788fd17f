import { short } from '../../../src/base/wording.js';
import { EVIDENCE_WORDS } from '../../../src/fixes/evidence.js';
import type { RecordedStatus } from '../../../src/fixes/snapshot.js';
import type { TimelinePoint } from '../../../src/history/queries.js';
import { stripOf } from '../../../src/history/strip.js';
import { command } from '../../command.js';
import { history, root } from '../../options.js';
import { failed, type Line, notRun, paragraphs, passed } from '../../render/terminal.js';

const MARKS = { pass: passed, regressed: failed, unchecked: notRun, absent: (text: string) => `  ${text}` };
const CELLS = { pass: '✓', regressed: '✗', unchecked: '?', absent: '·' };
const WIDTH = 72;

export const timeline = command({
  name: 'timeline',
  summary: "Show one fix's status in every snapshot",
  options: { id: { type: 'string', required: true, describe: "The fix's id" }, history, root },
  example: 'history timeline --id CART-1',
  run: async (args) => (await import('../../../src/history/queries.js')).mergedTimeline(args),
  text: ({ line }) => paragraphs(line.map(pointLine), stripLines(line.map(({ merged }) => merged))),
  output: ({ timeline }) => ({ json: timeline }),
});

function pointLine({ issuedAt, commit, status, evidence, merged }: TimelinePoint & { merged: RecordedStatus }): Line {
  const shown = status === 'absent' ? '' : `  (${EVIDENCE_WORDS[evidence ?? 'marker']})`;
  const words = merged === status ? status : `${merged}, though ${status} on its own branch`;
  return MARKS[merged](`${issuedAt}  ${short(commit)}  ${words}${shown}`);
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
