import { counted, short } from '../../../src/base/wording.js';
import { describeBlame, describeLoss, title } from '../../../src/fixes/wording.js';
import type { Regression } from '../../../src/history/regressions.js';
import { command, EXIT } from '../../command.js';
import { FILES } from '../../options.js';
import { detail, failed, type Line, paragraphs, passed } from '../../render/terminal.js';

export const regressions = command({
  name: 'regressions',
  summary: 'Show the fixes that are lost, and the commit that lost each',
  options: {
    recorded: { type: 'boolean', describe: "Answer from the history alone, not from today's files" },
    ...FILES,
  },
  example: 'history regressions',
  run: async (args) => (await import('../../../src/history/regressions.js')).historyRegressions(args),
  text({ basis, regressions }) {
    const verdict = `${counted(regressions.length, 'regression')} ${basis === 'tree' ? "in today's files" : 'in the newest snapshot'}`;
    return paragraphs(regressions.flatMap(rowLines), [(regressions.length === 0 ? passed : failed)(verdict)]);
  },
  output: ({ regressions }) => ({ json: regressions, exit: regressions.length === 0 ? EXIT.holds : EXIT.fails }),
});

function rowLines(row: Regression): Line[] {
  const snapshot = (commit: string | null, time: string | null) =>
    commit !== null && time !== null && `${short(commit)} (${time.slice(0, 10)})`;
  const lastPass = snapshot(row.lastPassCommit, row.lastPassIssuedAt) || 'none';
  const firstLoss = snapshot(row.regressedAtCommit, row.regressedAtIssuedAt) || 'not recorded yet';
  return [
    failed(title(row)),
    ...(row.file === null ? [] : [describeLoss(row.reason, row.file), ...describeBlame(row)].map(detail)),
    detail(`snapshots: last pass ${lastPass}, first loss ${firstLoss}`),
  ];
}
