// Which test files a project's own commands load. A runner that is given a file's name runs it whatever its config
// leaves out, so each file is replaced by a line that signs a list, and the commands run as they are.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { execute } from '../checks/execute.js';
import { textAt } from '../workspace/files.js';
import type { Overlay } from './overlay.js';
import { environmentFor } from './run-tests.js';
import { removeScratchFolder } from './scratch-folder.js';
import type { States } from './states.js';

function signing(file: string, list: string): string | undefined {
  const [to, line] = [JSON.stringify(list), JSON.stringify(`${file}\n`)];
  if (file.endsWith('.py')) return `with open(${to}, "a", encoding="utf-8") as file:\n    file.write(${line})\n`;
  if (!/\.[cm]?[jt]sx?$/.test(file)) return undefined;
  return `// @ts-nocheck\nprocess.getBuiltinModule('fs').appendFileSync(${to}, ${line});\n`;
}

/** Only files in JavaScript, TypeScript and Python can be among them. */
export async function loadedFiles(states: States, overlay: Overlay, files: string[]): Promise<Set<string>> {
  const scratch = await states.scratch();
  const own = join(scratch.folder, 'loading');
  const list = join(own, 'loaded');
  const signers: Overlay = new Map();
  for (const file of files) {
    const code = signing(file, list);
    if (code) signers.set(file, { bytes: Buffer.from(code) });
  }
  try {
    if (signers.size === 0) return new Set();
    await scratch.reset(new Map([...overlay, ...signers]));
    scratch.prepareRun({ usesPackages: true });
    // Not earlier, since a reset removes what it does not know.
    mkdirSync(own);
    const env = { ...environmentFor(scratch, own), PWD: scratch.root };
    for (const { argv, timeoutMs } of states.workspace.config().commands.filter(({ required }) => required))
      await execute(argv, { ...states.supervision, cwd: scratch.root, env, timeoutMs });
    return new Set(textAt(list)?.split('\n').filter(Boolean));
  } finally {
    removeScratchFolder(own);
  }
}
