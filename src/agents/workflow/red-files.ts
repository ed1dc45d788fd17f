// The tests as they were when they were red. The ledger has their hashes, and this clone their bytes.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../../ledger/canonical.js';
import { replaceFile } from '../../../ledger/replace.js';
import { SOURCE_LIMIT } from '../../base/limits.js';
import { versionsOf } from '../../git/local-history.js';
import { asOnDisk, type ChangedFile } from '../../proof/change.js';
import { partedRust } from '../../proof/inline-tests.js';
import { type Content, contentOnDisk, filesFrom, type Overlay } from '../../proof/overlay.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { Part } from './events.js';

const folderOf = ({ localState }: Workspace) => join(localState, 'red');
/** Another clone may have checked the file out with other line ends. */
const hashOf = ({ bytes }: Content) => sha256(Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1'));

export function keepRedFiles(workspace: Workspace, files: ChangedFile[]): Part<'redFiles'> {
  mkdirSync(folderOf(workspace), { recursive: true });
  return files.flatMap(({ path, after }) => {
    if (after) replaceFile(join(folderOf(workspace), hashOf(after)), after.bytes);
    return after ? { path, sha256: hashOf(after) } : [];
  });
}

/** Those that differ now, as they were. `lost` are the paths of which neither a copy nor a commit has that. */
export async function redFilesThen(workspace: Workspace, files: Part<'redFiles'>) {
  const [then, lost]: [Overlay, string[]] = [new Map(), []];
  for (const { path, sha256 } of files) {
    const { after } = asOnDisk(workspace, path);
    if (after && hashOf(after) === sha256) continue;
    const kept = contentOnDisk(join(folderOf(workspace), sha256));
    const before = kept && hashOf(kept) === sha256 ? kept : await committed(workspace, path, sha256);
    if (!before) lost.push(path);
    // In a Rust file that holds the code too, only the tests go back.
    else if (!path.endsWith('.rs') || /(?:^|\/)tests\//.test(path)) then.set(path, { ...after, bytes: before.bytes });
    else for (const tests of [partedRust({ path, before, after })?.tests ?? []].flat()) then.set(path, tests.before);
  }
  return { then, lost };
}

async function committed(workspace: Workspace, path: string, hash: string): Promise<Content | undefined> {
  const repository = workspace.requireRepository('a workflow');
  const head = await repository.head();
  if (!head) return undefined;
  const last = (await filesFrom(repository, head, [path])).get(path);
  if (last && hashOf(last) === hash) return last;
  for (const blob of await versionsOf(workspace.root, head, path)) {
    const content = { bytes: await repository.object(blob, SOURCE_LIMIT, path) };
    if (hashOf(content) === hash) return content;
  }
  return undefined;
}
