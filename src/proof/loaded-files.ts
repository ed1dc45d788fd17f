// Which test files a project's own commands load. A runner that is given a file's name runs it whatever its config
// leaves out, so each file is replaced by a line that signs a list, and the commands run as they are.
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { textAt } from '../workspace/files.js';
import { launchIn } from './launch.js';
import type { Overlay } from './overlay.js';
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
  const list = join(mkdtempSync(join(states.workspace.scratch(), 'loading-')), 'loaded');
  const signers: Overlay = new Map();
  for (const file of files) {
    const code = signing(file, list);
    if (code) signers.set(file, { bytes: Buffer.from(code) });
  }
  if (signers.size === 0) return new Set();
  await scratch.reset(new Map([...overlay, ...signers]));
  for (const { argv, timeoutMs } of states.workspace.config().commands.filter(({ required }) => required))
    await launchIn(scratch, argv, { ...states.supervision, cwd: scratch.root, timeoutMs });
  return new Set(textAt(list)?.split('\n').filter(Boolean));
}
