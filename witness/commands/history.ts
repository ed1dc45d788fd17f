import { counted } from '../../src/base/wording.js';
import { command, EXIT } from '../command.js';
import { FILES, history as historyFile, key, manifest, operand, patch, publicKey, reason, root } from '../options.js';
import { auditLines, entryLine, regressionLines, snapshotLine, timelineLines, trendLines } from '../render/history.js';
import { failed, orElse, paragraphs, passed } from '../render/terminal.js';

const QUERY = { history: historyFile, root };

export const history = {
  name: 'history',
  summary: 'Ask the history: regressions and their culprits, timelines, audit',
  commands: [
    command({
      name: 'regressions',
      summary: 'Show the fixes that are lost, and the commit that lost each',
      options: {
        recorded: { type: 'boolean', describe: "Answer from the history alone, not from today's files" },
        patch,
        ...FILES,
      },
      example: 'history regressions',
      run: async (args) => (await import('../../src/history/regressions.js')).historyRegressions(args),
      text({ basis, regressions }) {
        const verdict = `${counted(regressions.length, 'regression')} ${basis === 'tree' ? "in today's files" : 'in the newest snapshot'}`;
        return paragraphs(regressions.flatMap(regressionLines), [
          (regressions.length === 0 ? passed : failed)(verdict),
        ]);
      },
      output: async (result) => ({
        json: result.regressions,
        exit: result.regressions.length === 0 ? EXIT.holds : EXIT.fails,
        ...(result.patch && (await import('../render/patch.js')).patchOutput(result)),
      }),
    }),
    command({
      name: 'summary',
      summary: 'Show what the newest snapshot changed',
      options: QUERY,
      example: 'history summary',
      run: async (args) => (await import('../../src/history/queries.js')).historySummary(args),
      text(result) {
        const row = (name: string, ids: string[]) => `${name}: ${ids.join(', ') || 'none'}`;
        const regressed = row('newly regressed', result.newlyRegressed);
        return [
          counted(result.entries, 'snapshot'),
          result.newlyRegressed.length === 0 ? regressed : failed(regressed),
          row('newly passing', result.newlyPassing),
          row('added', result.added),
          row('removed', result.removed),
        ];
      },
      output: ({ notes: _, ...json }) => ({ json, exit: json.newlyRegressed.length === 0 ? EXIT.holds : EXIT.fails }),
    }),
    command({
      name: 'list',
      summary: 'Show every snapshot',
      options: QUERY,
      example: 'history list',
      run: async (args) => (await import('../../src/history/queries.js')).historyList(args),
      text: ({ entries }) => orElse(entries.map(entryLine), 'The history is empty.'),
      output: ({ entries }) => ({ json: entries }),
    }),
    command({
      name: 'timeline',
      summary: "Show one fix's status in every snapshot",
      options: { id: { type: 'string', required: true, describe: "The fix's id" }, ...QUERY },
      example: 'history timeline --id CART-1',
      run: async (args) => (await import('../../src/history/queries.js')).mergedTimeline(args),
      text: ({ line }) => timelineLines(line),
      output: ({ timeline }) => ({ json: timeline }),
    }),
    command({
      name: 'trends',
      summary: 'Show the fixes that flap, always drift or stay lost, and the time to repair',
      options: QUERY,
      example: 'history trends',
      run: async (args) => (await import('../../src/history/trends.js')).historyTrends(args),
      text: trendLines,
    }),
    command({
      name: 'similar',
      summary: "Show the snapshots most like one commit's",
      options: {
        commit: operand('A commit at which a snapshot was made'),
        limit: { type: 'count', describe: 'How many to show (default: 5)' },
        ...QUERY,
      },
      example: 'history similar 4f2a91c',
      run: async (args) => (await import('../../src/history/trends.js')).historySimilar(args),
      text: ({ similar }) => orElse(similar.map(snapshotLine), 'There is no other snapshot.'),
      output: ({ similar }) => ({ json: similar }),
    }),
    command({
      name: 'audit',
      summary: "Check every line's signature, signer and links",
      options: { publicKey, history: historyFile, manifest, root },
      example: 'history audit',
      progress: 'Auditing',
      run: async (args) => (await import('../../src/history/audit.js')).historyAudit(args),
      text: auditLines,
    }),
    command({
      name: 'disown',
      summary: 'Take a bad or late line out of all results; it stays in the file',
      options: {
        entry: operand("A line number, or the start of an entry's id"),
        reason,
        key,
        ...FILES,
      },
      example: "history disown 12 --reason 'Signed after the key had leaked'",
      run: async (args) => (await import('../../src/history/audit.js')).historyDisown(args),
      text: ({ disowned }) => disowned.map((id) => passed(`disowned ${id.slice(0, 12)}`)),
    }),
  ],
};
