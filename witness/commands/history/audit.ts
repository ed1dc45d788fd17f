import { counted } from '../../../src/base/wording.js';
import type { HistoryAudit, HistoryProblem } from '../../../src/history/audit.js';
import { command } from '../../command.js';
import { history, manifest, publicKey, root } from '../../options.js';
import { detail, failed, type Line, notable, paragraphs, passed } from '../../render/terminal.js';

export const audit = command({
  name: 'audit',
  summary: "Check every line's signature, signer and links",
  options: { publicKey, history, manifest, root },
  example: 'history audit',
  progress: 'Auditing',
  run: async (args) => (await import('../../../src/history/audit.js')).historyAudit(args),
  text: render,
});

function remedyFor({ code, entry, line, message }: HistoryProblem): string {
  if (code === 'torn') return '`witness regen` removes it';
  if (message.includes('conflict')) return 'run `witness resolve`';
  if (entry === null || line === null)
    return 'restore the history from Git, or start on from here with `witness regen`';
  const restore =
    code === 'missing-parent'
      ? 'restore it with `witness resolve --base <a revision that has it>`, or'
      : 'if it cannot be undone';
  return `${restore}: witness history disown ${entry.slice(0, 12)} --reason "…"`;
}

function render({ ok, entries, signers, revokedSince, disowned, problems }: HistoryAudit): Line[] {
  const tally = {
    'signed by a trusted key': signers.trusted - revokedSince,
    'signed by a key since revoked': revokedSince,
    'self-attested': signers.selfAttested,
    'from version 1': signers.unsigned,
    disowned: disowned.length,
  };
  const counts = Object.entries(tally).flatMap(([name, count]) => (count > 0 ? `${count} ${name}` : []));
  return paragraphs(
    problems.flatMap((problem) => [
      failed(`${problem.line === null ? '' : `line ${problem.line}: `}${problem.message}`),
      detail(remedyFor(problem)),
    ]),
    disowned.map(({ entry, reason }) => notable(`disowned ${entry.slice(0, 12)}: ${reason}`)),
    [
      (ok ? passed : failed)(
        [counted(entries, 'entry', 'entries'), ...counts, counted(problems.length, 'problem')].join(' · '),
      ),
    ],
  );
}
