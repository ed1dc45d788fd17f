import type { Change } from '../../src/changes/attribution.js';
import { command } from '../command.js';
import { root, since } from '../options.js';
import { changeLines } from '../render/evidence.js';
import { failed, notable, paragraphs } from '../render/terminal.js';

const count = (changes: Change[], wanted: string) => changes.filter(({ attribution }) => attribution === wanted).length;
const doubtAbout = (changes: Change[]) => count(changes, 'ambiguous') > 0 && `${count(changes, 'ambiguous')} AMBIGUOUS`;

export const diff = command({
  name: 'diff',
  summary: 'Show what has changed since a baseline, apart from what had changed before',
  options: { since, patch: { type: 'boolean', describe: 'Print the changes since the baseline for git apply' }, root },
  example: 'diff --since before-agent --patch',
  run: async (args) => (await import('../../src/changes/diff.js')).diff(args),
  text({ changes, headMoved }) {
    const tally = `${count(changes, 'run')} by the run · ${count(changes, 'pre-existing')} from before`;
    const doubt = doubtAbout(changes);
    return paragraphs(changes.flatMap(changeLines), [
      headMoved && notable('HEAD has moved since the baseline'),
      doubt ? failed(`${tally} · ${doubt}`) : tally,
    ]);
  },
  output({ changes, patch, notes }, args) {
    const doubt = args.patch && doubtAbout(changes);
    return {
      raw: patch,
      notes: doubt ? [...notes, `The patch has ${doubt}. Run it without --patch to see why.`] : notes,
    };
  },
});
