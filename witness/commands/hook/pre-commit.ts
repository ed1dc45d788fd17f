import { describeLost } from '../../../src/fixes/wording.js';
import { command, exitFor } from '../../command.js';
import { root } from '../../options.js';
import { failed, marked, paragraphs } from '../../render/terminal.js';

export const preCommit = command({
  name: 'pre-commit',
  summary: "Judge what is staged; Git's hook runs this",
  options: { root },
  example: 'hook pre-commit',
  async run(args) {
    const result = await (await import('../../../src/hooks/pre-commit.js')).preCommit(args);
    const lost = marked(failed, result.newlyRegressed.map(describeLost));
    const advice =
      lost.length > 0
        ? ['Put the code back, or say why with `witness amend` or `witness retire`, and stage the fix list.']
        : [];
    const complaints = paragraphs(lost, advice, result.objections.map(failed));
    return { json: result, text: () => [], complaints, exit: exitFor(result.ok), notes: result.ok ? [] : result.notes };
  },
});
