import { title } from '../../src/fixes/wording.js';
import { command } from '../command.js';
import { FILES, reason } from '../options.js';
import { passed } from '../render/terminal.js';

export const retire = command({
  name: 'retire',
  summary: 'Stop checking fixes, for a reason',
  options: { id: { type: 'list', positional: true, required: true, describe: "The fixes' ids" }, reason, ...FILES },
  example: "retire CART-1 --reason 'The cart is gone'",
  run: async (args) => (await import('../../src/fixes/register.js')).retireFixes({ ...args, ids: args.id }),
  text: ({ fixes }) => fixes.map((fix) => passed(`retired ${title(fix)}`)),
  output: ({ ok, fixes }, { id }) => ({ json: id.length === 1 ? { ok, fix: fixes[0] } : { ok, fixes } }),
});
