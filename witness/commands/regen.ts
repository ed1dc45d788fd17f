import { counted, sample, short } from '../../src/base/wording.js';
import type { RegenResult } from '../../src/fixes/regen.js';
import { describeDefinition, describeLost, describeRewritten, describeUnchecked } from '../../src/fixes/wording.js';
import { command } from '../command.js';
import { dryRun, FILES, key } from '../options.js';
import { detail, failed, type Line, marked, notable, notRun, paragraphs, passed } from '../render/terminal.js';

export const regen = command({
  name: 'regen',
  summary: 'Sign the state of every fix into the manifest and the history',
  options: {
    track: { type: 'boolean', describe: 'First register, follow and retire fixes from the history; needs no set-up' },
    ifNeeded: { type: 'boolean', describe: 'Write nothing unless a verdict or a definition has changed' },
    ifChanged: { type: 'boolean', describe: "As --if-needed, but also write when a fix's file has changed" },
    dryRun,
    at: { type: 'string', describe: "Sign this revision's files, not the working tree's" },
    releases: { type: 'string', describe: 'A JSON file of package versions to record (default: the last ones)' },
    key,
    ...FILES,
  },
  example: 'regen --track',
  progress: 'Tracking',
  run: async (args) => (await import('../../src/fixes/regen.js')).regen(args),
  async text(result) {
    const { describeUnexplained } = await import('../../src/fixes/reconcile.js');
    return result.ok ? render(result) : [...describeUnexplained(result).map(failed), '', 'Nothing was written.'];
  },
});

function render(result: RegenResult): Line[] {
  const { snapshot, regressed, tracked = [] } = result;
  const { added = [], replaced = [] } = result.migration ?? {};
  if (!snapshot) return paragraphs(trackedLines(tracked), ['Dry run: nothing was written.']);
  const isByHand = ({ id }: { id: string }) => !tracked.some((one) => one.id === id);
  const { verified, totalFixes } = snapshot.summary;
  const signer = snapshot.authenticity === 'self-attested' ? 'self-attested' : 'signed with a key';
  const state = `${verified} of ${counted(totalFixes, 'fix', 'fixes')} present at ${short(snapshot.commit)}`;
  const outcome = {
    written: (regressed.length > 0 ? notable : passed)(`${state}; ${signer}. Wrote ${result.written.join(', ')}`),
    'dry-run': `${state}. Dry run: nothing was written.`,
    unchanged: `${state}. No result has changed: nothing was written.`,
  }[result.status as string];
  return paragraphs(
    [
      added.length > 0 &&
        notable(
          `from the version 1 manifest into the fix list: ${counted(added.length, 'fix', 'fixes')} (${sample(added)})`,
        ),
      ...replaced.flatMap(({ id, was }) => [
        notable(`${id}: the version 1 manifest's definition replaces the list's`),
        ...describeDefinition(was, 'was: ').map(detail),
      ]),
      ...result.amended.filter(isByHand).map(({ id, reason }) => notable(`amended ${id}: ${reason}`)),
      ...result.retired.filter(isByHand).map(({ id, reason }) => notable(`retired ${id}: ${reason}`)),
      ...trackedLines(tracked),
    ],
    marked(failed, regressed.map(describeLost)),
    marked(notable, result.rewritten.map(describeRewritten)),
    marked(notRun, describeUnchecked(result.unchecked)),
    [
      regressed.length > 0 &&
        failed(
          `${counted(regressed.length, 'fix is', 'fixes are')} REGRESSED. Recording that does not clear it: verify still fails. For a patch, run: witness history regressions --patch`,
        ),
      snapshot.dirty.length > 0 && notable(`signed with changes that are not committed: ${sample(snapshot.dirty, 3)}`),
      outcome ?? '',
    ],
  );
}

/** A loss is shown with the other regressions. */
function trackedLines(changes: NonNullable<RegenResult['tracked']>): Line[] {
  const ids = changes.flatMap(({ id, change }) => (change === 'registered' ? id : []));
  return [
    ...(ids.length > 0 ? [passed(`registered ${counted(ids.length, 'fix', 'fixes')}: ${sample(ids, 3)}`)] : []),
    ...changes.flatMap(({ id, change, reason }) =>
      change === 'registered' || change === 'lost' ? [] : notable(`${change} ${id}: ${reason}`),
    ),
  ];
}
