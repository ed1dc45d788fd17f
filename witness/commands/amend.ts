import { describeDefinition, title } from '../../src/fixes/wording.js';
import { command } from '../command.js';
import { DEFINITION, FILES, id, key, pin, reason } from '../options.js';
import { detail, passed } from '../render/terminal.js';
import { supervisedIf } from '../supervision.js';

export const amend = command({
  name: 'amend',
  summary: "Change a fix's definition, for a reason",
  options: {
    id,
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
});
