import { describeLost } from '../../../src/fixes/wording.js';
import { command } from '../../command.js';
import { root } from '../../options.js';
import { failed, marked, paragraphs } from '../../render/terminal.js';

export const preCommit = command({
  name: 'pre-commit',
  summary: "Judge what is staged; Git's hook runs this",
  options: { root },
  example: 'hook pre-commit',
  run: async (args) => (await import('../../../src/hooks/pre-commit.js')).preCommit(args),
  output({ ok, newlyRegressed, objections, notes }) {
    const lost = marked(failed, newlyRegressed.map(describeLost));
    const advice = 'Put the code back, or say why with `witness amend` or `witness retire`, and stage the fix list.';
    return {
      complaints: paragraphs(lost, [lost.length > 0 && advice], objections.map(failed)),
      notes: ok ? [] : notes,
    };
  },
});
