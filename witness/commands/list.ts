import { command } from '../command.js';
import { fixes, manifest, root } from '../options.js';
import { definitionLines, title } from '../render/fixes.js';
import { detail } from '../render/terminal.js';

export const list = command({
  name: 'list',
  summary: 'Show the registered fixes',
  options: { fixes, manifest, root },
  example: 'list --json',
  async run(args) {
    const listed = await (await import('../../src/fixes/register.js')).listFixes(args);
    const lines = () =>
      listed.flatMap((fix) => [
        title(fix),
        ...(fix.retired === undefined ? definitionLines(fix) : [detail(`retired: ${fix.retired}`)]),
      ]);
    return { json: listed, text: () => (listed.length === 0 ? ['No fix is registered.'] : lines()) };
  },
});
