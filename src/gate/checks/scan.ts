import { WitnessError } from '../../../ledger/errors.js';
import { counted } from '../../base/wording.js';
import { NoGitProgram } from '../../git/process.js';
import type { Case } from '../../scan/facts.js';
import { lostFixes } from '../../scan/lost-fix.js';
import { scanSince } from '../../scan/since-base.js';
import { byUndoer, describeLoss, type Loss, MEANT } from '../../scan/wording.js';
import { asBytes } from '../../source/text.js';
import { uncommittedChange } from '../../workspace/change.js';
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

/**
 * A fix that the base has registered with its whole patch is the list's business, and so is one that the branch retires
 * or amends with a reason. An entry that the branch adds is not: it may guard only the hunks that the branch has left.
 */
function isListed({ base, tip, list }: GateContext): (one: Case) => boolean {
  const entries = [base, tip].flatMap((side) => side.list?.entries ?? []);
  const now = new Map(list?.entries.map((entry) => [entry.id, entry]));
  const explained = entries.filter(
    ({ id, amended }) =>
      now.get(id)?.retired !== undefined || (now.get(id)?.amended !== amended && now.get(id)?.amended),
  );
  const commits = [...explained, ...entries.filter(({ patch }) => patch)].flatMap(({ commit }) => commit ?? []);
  const packed = (text: string) => text.replace(/[\s;,'"]/g, '');
  const markers = explained.flatMap(({ marker }) => (marker ? packed(asBytes(marker, { text: '' })) : []));
  return ({ work, spots }) =>
    commits.some((commit) => work.oid.startsWith(commit)) ||
    spots.some(({ lost }) => markers.some((marker) => packed(lost).includes(marker)));
}

export async function undoneFixes(gate: GateContext): Promise<Finding[]> {
  const { workspace, found } = gate;
  const head = await workspace.repository?.head();
  if (!found || !head) return [];
  const doubt = ({ code, message }: WitnessError) =>
    gate.doubts.push({
      error: new WitnessError(code, `the scan is not complete, and --no-scan leaves it out: ${message}`),
    });
  const scanned = await scanSince(workspace, found.commit, head, { isListed: isListed(gate) }).catch((error) => {
    if (!(error instanceof NoGitProgram)) throw error;
    doubt(error);
  });
  if (!scanned) return [];
  scanned.doubts.forEach(doubt);
  const { files } = await uncommittedChange(workspace.requireRepository('scan'), head, workspace.tree);
  if (files.some(({ path, before }) => before && workspace.kindOf(path) === 'source'))
    workspace.note('Changes that are not committed were not scanned for undone work. Commit them first.');
  const losses = byUndoer(lostFixes(scanned.found, { strict: gate.review === 'failed', withHunks: true }));
  const searched = (count: number): Description => ({
    subject: '',
    title: 'Earlier work in the files that changed',
    details: [`${counted(count, 'fix', 'fixes')} among it`],
    place: { file: '.' },
  });
  const kind = { rule: FIX_NOT_UNDONE, key: 'undone' } as const;
  return [
    ...findings(
      losses.filter(([{ fails }]) => fails),
      described,
      {
        ...kind,
        outcome: 'failed',
        tally: 'undone',
        advice: losses.some(([{ fails, announced }]) => fails && !announced) ? MEANT : undefined,
      },
    ),
    ...findings(
      losses.filter(([{ fails }]) => !fails),
      described,
      { ...kind, outcome: 'notice', tally: 'undone on purpose' },
    ),
    ...findings([scanned.fixes], searched, { rule: FIX_NOT_UNDONE, outcome: 'passed', key: 'scanned' }),
  ];
}
