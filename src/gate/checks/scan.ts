import { WitnessError } from '../../../ledger/errors.js';
import { counted } from '../../base/wording.js';
import { isListedIn } from '../../fixes/listed.js';
import { NoGitProgram } from '../../git/process.js';
import { lostFixes } from '../../scan/lost-fix.js';
import { scanPending } from '../../scan/pending.js';
import { byUndoer, describeLoss, type Loss, MEANT, mending } from '../../scan/wording.js';
import type { GateContext } from '../context.js';
import { type Description, type Finding, findings, type Rule } from '../finding.js';

const FIX_NOT_UNDONE: Rule = {
  id: 'fix-not-undone',
  summary: 'A change does not take back earlier work by accident',
  help: MEANT,
};

function described(loss: Loss): Description {
  const [{ fix, files, hunks }] = loss;
  const { file = files[0] ?? '', line } = hunks?.[0] ?? {};
  return { subject: fix.commit, ...describeLoss(loss), place: { file, line } };
}

export async function undoneFixes(gate: GateContext): Promise<Finding[]> {
  const { workspace, found } = gate;
  const head = await workspace.repository?.head();
  if (!found || !head) return [];
  const doubt = ({ code, message }: WitnessError) =>
    gate.doubts.push({
      error: new WitnessError(code, `the scan is not complete, and --no-scan leaves it out: ${message}`),
    });
  const scanned = await scanPending(workspace, found.commit, head, {
    isListed: isListedIn([gate.base.list, gate.tip.list], gate.list),
  }).catch((error) => {
    if (!(error instanceof NoGitProgram)) throw error;
    doubt(error);
  });
  if (!scanned) return [];
  scanned.doubts.forEach(doubt);
  const losses = byUndoer(lostFixes(scanned.found, { strict: gate.review === 'failed', withHunks: true }));
  const failing = losses.filter(([{ fails }]) => fails);
  const meant = losses.filter(([{ fails }]) => !fails);
  const advice = failing.some(([{ announced }]) => !announced) ? `${MEANT}\n${mending(found.ref)}` : undefined;
  const searched = (count: number): Description => ({
    subject: '',
    title: 'Earlier work in the files that changed',
    details: [`${counted(count, 'fix', 'fixes')} among it`],
    place: { file: '.' },
  });
  const rule = FIX_NOT_UNDONE;
  return [
    ...findings(failing, described, { rule, outcome: 'failed', key: 'undone', tally: 'undone', advice }),
    ...findings(meant, described, { rule, outcome: 'notice', key: 'undone', tally: 'undone on purpose' }),
    ...findings([scanned.fixes], searched, { rule, outcome: 'passed', key: 'scanned' }),
  ];
}
