import type { ListedFix } from '../../src/fixes/register.js';
import { describeDefinition, title } from '../../src/fixes/wording.js';
import { command } from '../command.js';
import { fixes, manifest, root } from '../options.js';
import { detail, type Line, orElse } from '../render/terminal.js';

export const list = command({
  name: 'list',
  summary: 'Show the registered fixes',
  options: { fixes, manifest, root },
  example: 'list --json',
  run: async (args) => (await import('../../src/fixes/register.js')).listFixes(args),
  text: (listed) => orElse(listed.flatMap(fixLines), 'No fix is registered.'),
});

function fixLines(fix: ListedFix): Line[] {
  return [
    title(fix),
    ...(fix.retired === undefined ? describeDefinition(fix) : [`retired: ${fix.retired}`]).map(detail),
  ];
}
