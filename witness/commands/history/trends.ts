import { counted, duration, short } from '../../../src/base/wording.js';
import type { Trends } from '../../../src/history/trends.js';
import { command } from '../../command.js';
import { history, root } from '../../options.js';
import { type Block, failed, notable, paragraphs } from '../../render/terminal.js';

export const trends = command({
  name: 'trends',
  summary: 'Show the fixes that flap, always drift or stay lost, and the time to repair',
  options: { history, root },
  example: 'history trends',
  run: async (args) => (await import('../../../src/history/trends.js')).historyTrends(args),
  text: render,
});

function render({ entries, stillLost, flapping, alwaysDrifting, repairs, medianRepairSeconds: median }: Trends): Block {
  return paragraphs(
    stillLost.map(({ id, sinceCommit, since }) =>
      failed(`${id}  lost since ${short(sinceCommit)} (${since.slice(0, 10)})`),
    ),
    flapping.map(({ id, losses }) => notable(`${id}  flaps: lost ${losses} times`)),
    alwaysDrifting.map(({ id, changes, steps }) =>
      notable(`${id}  always drifts: its file changed in ${changes} of ${steps} snapshots`),
    ),
    repairs.flatMap(({ id, repairedAtCommit, amended }) =>
      amended === undefined
        ? []
        : notable(`${id}  was repaired by an amendment at ${short(repairedAtCommit)}: ${amended}`),
    ),
    [
      `${counted(entries, 'snapshot')} · ${counted(repairs.length, 'repair')}${median === null ? '' : ` · median time to repair ${duration(median)}`}`,
    ],
  );
}
