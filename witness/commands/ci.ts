import type { GateResult } from '../../src/fixes/gate/gate.js';
import { sample, short } from '../../src/wording.js';
import { command, exitFor } from '../command.js';
import { FILES } from '../options.js';
import { definitionLines, lossLines, uncheckedLines } from '../render/fixes.js';
import { failed, type Line, notable, paragraphs, passed } from '../render/terminal.js';

export const ci = command({
  name: 'ci',
  summary: 'Fail on regressions that are new against the base branch',
  options: {
    base: {
      type: 'string',
      describe: "The base (default: from GitHub Actions or GitLab CI, or origin's default branch)",
    },
    strict: { type: 'boolean', describe: 'Fail on amendments and retirements too' },
    ...FILES,
  },
  example: 'ci --base origin/main',
  async run(args) {
    const result = await (await import('../../src/fixes/gate/gate.js')).ci(args);
    const { describeUnexplained } = await import('../../src/fixes/reconcile.js');
    const unexplained = describeUnexplained({
      dropped: result.dropped.map(({ id }) => id),
      changed: result.changed.map(({ id }) => id),
    });
    return {
      json: result,
      text: () => render(result, unexplained, args.strict === true),
      exit: exitFor(result.ok),
      notes: result.notes,
    };
  },
});

function render(result: GateResult, unexplained: string[], strict: boolean): Line[] {
  const { newlyRegressed, stillRegressed, amended, retired, unchecked, ledgerProblems } = result;
  const review = strict ? failed : notable;
  const tally = {
    'newly regressed': newlyRegressed,
    'changed without a reason': unexplained,
    'wrong in the ledger': ledgerProblems,
    'lost before': stillRegressed,
    amended,
    retired,
    'not checked': unchecked,
  };
  const counts = Object.entries(tally).flatMap(([name, items]) => (items.length > 0 ? `${items.length} ${name}` : []));
  const against =
    result.base === null
      ? 'with no earlier commit'
      : `against ${result.baseRef}${result.baseRef?.startsWith(short(result.base)) ? '' : ` (${short(result.base)})`}`;
  return paragraphs(
    newlyRegressed.flatMap((fix) => lossLines(fix)),
    newlyRegressed.length > 0
      ? ['Put the code back. If the change is meant, say why with `witness amend` or `witness retire`.']
      : [],
    [...unexplained, ...ledgerProblems.map(({ message }) => message)].map(failed),
    [
      ...amended.flatMap(({ id, reason, from, to }) => [
        review(`amended ${id}: ${reason}`),
        ...definitionLines(from ?? {}, 'was: '),
        ...definitionLines(to ?? {}, 'now: '),
      ]),
      ...retired.map(({ id, reason }) => review(`retired ${id}: ${reason}`)),
      ...result.keyChanges.map(({ id, change, publicKey }) => notable(`key ${change}: ${id} ${publicKey}`)),
      ...result.disowned.map(({ id, reason }) => notable(`disowned entry ${id.slice(0, 12)}: ${reason}`)),
    ],
    stillRegressed.length > 0
      ? [
          notable(
            `lost on the base already: ${sample(
              stillRegressed.map(({ id }) => id),
              20,
            )}`,
          ),
        ]
      : [],
    uncheckedLines(unchecked),
    [(result.ok ? passed : failed)(`${[`${result.present} present`, ...counts].join(' · ')} ${against}`)],
  );
}
