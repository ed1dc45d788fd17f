import { command } from '../command.js';
import { GATE, publicKey, root } from '../options.js';
import { MARKS } from '../render/terminal.js';

export const report = command({
  name: 'report',
  summary: 'Write one self-contained HTML page: what is broken, the history and the evidence',
  options: {
    repositories: { type: 'list', positional: true, describe: 'Their root folders (default: this repository)' },
    base: {
      type: 'string',
      describe: 'Give the verdict of ci against this base (default: from GitHub Actions or GitLab CI)',
    },
    ...GATE,
    out: { type: 'string', describe: 'The file to write (default: witness-report.html)' },
    in: { type: 'list', describe: 'A target for the release table, as for contains (default: the latest tags)' },
    publicKey,
    root,
  },
  example: 'report --out team.html ../shop ../app',
  progress: 'Reading',
  run: async (args) => (await import('../../src/report/report.js')).report(args),
  text: (result) => [
    ...result.repositories.map(({ name, outcome, why }) => MARKS[outcome](`${name}: ${why}`)),
    `Wrote ${result.path}`,
  ],
});
