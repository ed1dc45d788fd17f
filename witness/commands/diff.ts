import { command } from '../command.js';
import { root, since } from '../options.js';
import { changeLines } from '../render/evidence.js';
import { failed, notable, paragraphs } from '../render/terminal.js';

export const diff = command({
  name: 'diff',
  summary: 'Show what has changed since a baseline, apart from what had changed before',
  options: { since, patch: { type: 'boolean', describe: 'Print the changes since the baseline for git apply' }, root },
  example: 'diff --since before-agent --patch',
  async run(args) {
    const result = await (await import('../../src/changes/diff.js')).diff(args);
    const { changes, headMoved } = result;
    const count = (attribution: string) => changes.filter((change) => change.attribution === attribution).length;
    const tally = `${count('run')} by the run · ${count('pre-existing')} from before`;
    const doubt = `${count('ambiguous')} AMBIGUOUS`;
    const text = () =>
      paragraphs(changes.flatMap(changeLines), [
        ...(headMoved ? [notable('HEAD has moved since the baseline')] : []),
        count('ambiguous') > 0 ? failed(`${tally} · ${doubt}`) : tally,
      ]);
    const warning =
      args.patch && count('ambiguous') > 0 ? [`The patch has ${doubt}. Run it without --patch to see why.`] : [];
    return { json: result, text, raw: result.patch, notes: [...result.notes, ...warning] };
  },
});
