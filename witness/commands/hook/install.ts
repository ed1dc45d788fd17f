import { fileURLToPath } from 'node:url';
import type { ManagerEntry } from '../../../src/hooks/managers.js';
import { command } from '../../command.js';
import { operand, root } from '../../options.js';
import { type Line, notable, paragraphs, passed } from '../../render/terminal.js';

function advice({ name, files, entry, command }: ManagerEntry): Line[][] {
  const what = files.some((file) => /\.(?:toml|jsonc?)$/.test(file)) ? 'the equivalent of this YAML' : 'this';
  return [
    [
      notable(
        `${name} replaces these hooks when it installs its own. To keep ours, have ${what} in ${files.join(' and ')}:`,
      ),
    ],
    entry.split('\n'),
    command ? [`Then run: ${command}`] : [],
  ];
}

export const install = command({
  name: 'install',
  summary: 'Add the hook to those that are there',
  options: { target: operand('git or claude'), root },
  example: 'hook install git',
  run: async (args) =>
    (await import('../../../src/hooks/install.js')).setHook({ ...args, program: fileURLToPath(import.meta.url) }),
  text(result) {
    const files = result.files.map(({ path, changed }) => passed(`${changed ? 'added to' : 'already in'} ${path}`));
    return paragraphs(files, ...result.managers.flatMap(advice));
  },
});
