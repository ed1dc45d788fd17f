import { WitnessError } from '../../ledger/errors.js';
import { describeDefinition, title } from '../../src/fixes/wording.js';
import { command } from '../command.js';
import { DEFINITION, FILES, key, pin } from '../options.js';
import { detail, passed } from '../render/terminal.js';
import { supervisedIf } from '../supervision.js';

export const add = command({
  name: 'add',
  summary: 'Register a fix, by a marker or from its commit',
  options: {
    id: { type: 'string', positional: true, describe: "The fix's id; with --from it may be left out" },
    ...DEFINITION,
    from: { type: 'string', describe: 'Guard the whole patch of the commit that made the fix' },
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
});
