// What `contains` has found, as SARIF.
import { statSync } from 'node:fs';
import { posix } from 'node:path';
import { ifExists } from '../../ledger/errors.js';
import type { Finding, Rule } from '../../src/gate/finding.js';
import type { ContainsResult } from '../../src/releases/contains.js';
import type { WorkspaceOptions } from '../../src/workspace/workspace.js';
import { summaryOf } from '../render/releases.js';
import { locator } from './places.js';
import { reportOf } from './report.js';
import { sarifOf } from './sarif.js';

const NOT_AFFECTED: Rule = {
  id: 'target-not-affected',
  summary: 'A release or a copy must not have a bug that has been fixed',
  help: 'Apply the fix, or update to a release that has it.',
};

export async function affectedAsSarif(result: ContainsResult, options: WorkspaceOptions): Promise<string> {
  const findings = result.results.flatMap(({ fix, subject, target, affected, why, hunks }): Finding[] => {
    const folder = ifExists(() => statSync(target))?.isDirectory() ? target : '';
    const absent = hunks.filter(({ verdict }) => verdict === 'absent');
    const open = hunks.filter(({ verdict }) => verdict !== 'present');
    const places = absent.length > 0 ? absent : [open[0] ?? hunks[0] ?? { file: folder ? '.' : target, line: 1 }];
    return (affected === false ? [] : places).map(({ file, line }) => ({
      kind: { rule: NOT_AFFECTED, outcome: affected ? 'failed' : 'not-run' },
      subject: `${fix} ${target} ${file}`,
      title: `${target} ${affected ? 'is' : 'may be'} affected by ${fix}${subject && ` "${subject}"`}`,
      details: [why],
      place: { file: posix.join(posix.isAbsolute(folder) ? '' : folder, file), line },
    }));
  });
  const judgement = { outcome: result.outcome, verdict: [summaryOf(result.results)], findings };
  return sarifOf(reportOf('witness contains', judgement, result.notes, await locator(options)), options);
}
