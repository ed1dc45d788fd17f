import { sample, short } from '../../../src/base/wording.js';
import type { SimilarSnapshot } from '../../../src/history/trends.js';
import { command } from '../../command.js';
import { history, operand, root } from '../../options.js';
import { type Line, orElse } from '../../render/terminal.js';

export const similar = command({
  name: 'similar',
  summary: "Show the snapshots most like one commit's",
  options: {
    commit: operand('A commit at which a snapshot was made'),
    limit: { type: 'count', describe: 'How many to show (default: 5)' },
    history,
    root,
  },
  example: 'history similar 4f2a91c',
  run: async (args) => (await import('../../../src/history/trends.js')).historySimilar(args),
  text: ({ similar }) => orElse(similar.map(snapshotLine), 'There is no other snapshot.'),
  output: ({ similar }) => ({ json: similar }),
});

function snapshotLine({ similarity, commit, issuedAt, differences }: SimilarSnapshot): Line {
  const statuses = differences.length === 0 ? 'same statuses' : `differs in ${sample(differences)}`;
  return `${String(Math.floor(similarity * 100)).padStart(3)}%  ${short(commit)}  ${issuedAt}  ${statuses}`;
}
