// The commands that keep the list of fixes.

import { WitnessError } from '../../ledger/errors.js';
import { counted, sample, shellWord } from '../../src/base/wording.js';
import type { WeakMarker } from '../../src/fixes/markers/lint.js';
import type { ListedFix } from '../../src/fixes/register.js';
import { describeDefinition, title } from '../../src/fixes/wording.js';
import { command } from '../command.js';
import { dryRun, FILES, fixes, history, key, manifest, operand, reason, root } from '../options.js';
import { detail, failed, type Line, notable, orElse, paragraphs, passed } from '../render/terminal.js';
import { supervisedIf } from '../supervision.js';

const pin = { type: 'boolean', describe: 'Fail where the whole fix is rewritten, too; --no-pin ends that' } as const;

const DEFINITION = {
  file: { type: 'string', describe: 'The file that holds the fix' },
  marker: { type: 'string', describe: 'A piece of the fixed code' },
  desc: { type: 'string', describe: 'What the fix does' },
  absent: { type: 'string', describe: 'Text that must not come back' },
  count: { type: 'count', describe: 'How often the marker must occur, at least' },
  comment: { type: 'boolean', describe: 'The marker may stand in a comment' },
  exact: { type: 'boolean', describe: 'Allow no change of layout' },
} as const;

export const FIX_LIST = [
  command({
    name: 'init',
    summary: 'Create an empty fix list and history, and a config with your test command',
    options: {
      split: { type: 'boolean', describe: 'Keep each fix in a file of its own, as teams should' },
      fixes,
      history,
      root,
    },
    example: 'init',
    run: async (args) => (await import('../../src/fixes/init.js')).init(args),
    text: ({ created }) => [
      ...created.map((name) => passed(`wrote ${name}`)),
      created.length === 0 && 'Everything is there already.',
      'Register a fix with: witness add <id> --from <commit>',
    ],
  }),
  command({
    name: 'add',
    summary: 'Register a fix, by a marker or from its commit',
    options: {
      id: { type: 'string', positional: true, describe: "The fix's id; with --from it may be left out" },
      ...DEFINITION,
      from: { type: 'string', describe: 'Guard a whole patch: of a commit, a patch file or an OSV record' },
      pin,
      prove: { type: 'boolean', describe: "Run the commit's tests, and keep those that prove the fix" },
      key,
      ...FILES,
    },
    example: "add CART-1 --file src/cart.js --marker 'items.length === 0'",
    async run(args) {
      const { id, file, from } = args;
      if (from !== undefined) {
        const clash = Object.keys(DEFINITION).find(
          (key) => key !== 'desc' && args[key as keyof typeof DEFINITION] !== undefined,
        );
        if (clash) throw new WitnessError('usage', `--from guards the whole patch, and does not go with --${clash}`);
        if (await (await import('../../src/releases/targets.js')).isFile(args, from)) {
          if (args.prove)
            throw new WitnessError('usage', '--prove runs the tests of a commit, so name one with --from');
          return (await import('../../src/releases/register.js')).addFromFile({ ...args, from });
        }
        const { addFromCommit } = await import('../../src/proof/register.js');
        return supervisedIf(args.prove, (run) => addFromCommit({ ...args, ...run, from }));
      }
      if (args.pin) throw new WitnessError('usage', '--pin goes with --from: a marker fails whenever it is rewritten');
      if (args.prove) throw new WitnessError('usage', '--prove goes with --from: name the commit that made the fix');
      if (id === undefined || file === undefined)
        throw new WitnessError('usage', 'add needs an id, --file and --marker (or --absent); or else --from <commit>');
      return (await import('../../src/fixes/register.js')).addFix({ ...args, id, file });
    },
    text(result) {
      const fixes = 'fix' in result ? [result.fix] : result.fixes;
      return fixes.flatMap((fix) => [passed(`added ${title(fix)}`), ...describeDefinition(fix).map(detail)]);
    },
  }),
  command({
    name: 'list',
    summary: 'Show the registered fixes',
    options: { fixes, manifest, root },
    example: 'list --json',
    run: async (args) => (await import('../../src/fixes/register.js')).listFixes(args),
    text: (listed) => orElse(listed.flatMap(fixLines), 'No fix is registered.'),
  }),
  command({
    name: 'amend',
    summary: "Change a fix's definition, for a reason",
    options: {
      id: operand("The fix's id"),
      reason,
      ...DEFINITION,
      from: { type: 'string', describe: "Guard this commit's whole patch from now on" },
      pin,
      prove: { type: 'boolean', describe: 'Prove the fix again, and keep its tests; --no-prove drops them' },
      key,
      ...FILES,
    },
    example: "amend CART-1 --marker 'isEmpty(items)' --reason 'Uses the helper now'",
    async run(args) {
      const { amendFix } = await import('../../src/proof/register.js');
      return supervisedIf(args.prove, (run) => amendFix({ ...args, ...run }));
    },
    text: ({ fix }) => [passed(`amended ${title(fix)}`), ...describeDefinition(fix).map(detail)],
  }),
  command({
    name: 'retire',
    summary: 'Stop checking fixes, for a reason',
    options: { id: { type: 'list', positional: true, required: true, describe: "The fixes' ids" }, reason, ...FILES },
    example: "retire CART-1 --reason 'The cart is gone'",
    run: async (args) => (await import('../../src/fixes/register.js')).retireFixes({ ...args, ids: args.id }),
    text: ({ fixes }) => fixes.map((fix) => passed(`retired ${title(fix)}`)),
    output: ({ ok, fixes }, { id }) => ({ json: id.length === 1 ? { ok, fix: fixes[0] } : { ok, fixes } }),
  }),
  command({
    name: 'lint',
    summary: 'Report weak markers, with better ones',
    options: FILES,
    example: 'lint',
    run: async (args) => (await import('../../src/fixes/markers/lint.js')).lint(args),
    text(result) {
      const weak = new Set(result.findings.map(({ id }) => id)).size;
      const verdict = (result.ok ? passed : failed)(`${weak} of ${counted(result.checked, 'marker')} weak`);
      return paragraphs(result.findings.flatMap(findingLines), [verdict]);
    },
  }),
  command({
    name: 'repin',
    summary: 'Make fixes follow their moved or rewritten code, as amendments',
    options: { ids: { type: 'list', positional: true, describe: 'The fixes (default: all)' }, dryRun, ...FILES },
    example: 'repin',
    run: async (args) => (await import('../../src/fixes/repin.js')).repin(args),
    text: (result, args) => [
      ...result.moved.map(({ id, from, to }) => passed(`${id}  ${from} → ${to}`)),
      ...result.rewritten.map(({ id }) => passed(`${id}  follows its new code`)),
      `${counted(result.moved.length, 'fix has', 'fixes have')} moved${result.rewritten.length > 0 ? `, and ${counted(result.rewritten.length, 'has', 'have')} been rewritten` : ''}.${args.dryRun ? ' Dry run: nothing was written.' : ''}`,
    ],
  }),
  command({
    name: 'upgrade',
    summary: 'Guard the whole patch of each entry that has a commit',
    options: { dryRun, ...FILES },
    example: 'upgrade',
    run: async (args) => (await import('../../src/fixes/whole/upgrade.js')).upgrade(args),
    text: (result, args) => [
      ...result.upgraded.map(({ id, replaces }) =>
        passed(id + (replaces.length > 0 ? `  replaces ${sample(replaces)}` : '')),
      ),
      ...result.left.map(({ id, reason }) => notable(`${id}  keeps its marker: ${reason}`)),
      `${counted(result.upgraded.length, 'fix', 'fixes')} upgraded.${args.dryRun ? ' Dry run: nothing was written.' : ''}`,
    ],
  }),
  command({
    name: 'split',
    summary: 'Give each fix a file of its own, so that branches which add fixes do not conflict',
    options: { fixes, root },
    example: 'split',
    run: async (args) => (await import('../../src/fixes/split.js')).split(args),
    text({ moved, written }) {
      if (written.length === 0) return ['Each fix has its own file already.'];
      return [
        passed(`moved ${counted(moved.length, 'fix', 'fixes')} out of the list's file`),
        'Commit that file together with the folder beside it.',
      ];
    },
  }),
];

function fixLines(fix: ListedFix): Line[] {
  return [
    title(fix),
    ...(fix.retired === undefined ? describeDefinition(fix) : [`retired: ${fix.retired}`]).map(detail),
  ];
}

function findingLines({ id, code, message, suggestion }: WeakMarker): Line[] {
  if (!suggestion) return [notable(`${id}  ${message}`)];
  const { file, marker } = suggestion;
  // Output has no raw line breaks or tabs, so such a marker is written in the shells' $'…' form.
  const typed = /[\n\t]/.test(marker) ? `$'${marker.replace(/['\\]/g, '\\$&')}'` : shellWord(marker);
  return [
    notable(`${id}  ${message}`),
    detail(`try: witness amend ${shellWord(id)} --file ${shellWord(file)} --marker=${typed} --reason 'lint: ${code}'`),
  ];
}
