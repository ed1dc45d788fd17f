import type { Located } from '../match/decide.js';
import type { ShownHunk } from '../match/shown.js';
import type { Loss } from '../match/trace/loss.js';
import type { Tree } from '../workspace/tree.js';
import type { Workspace } from '../workspace/workspace.js';
import type { FileVerdict } from './examine.js';
import type { Fix } from './fix.js';
import type { WasTracked } from './generated.js';
import type { HashedFile, Manifest } from './manifest.js';

export interface Inspection {
  fix: Fix;
  verdict: FileVerdict | { state: 'unbuilt' };
  /** The file that the verdict is of, where the fix has moved. */
  movedTo?: string;
  /** Set where the fix is regressed or missing. */
  loss?: Loss;
  /** Where a lost fix stood, once `placeLosses` has looked. */
  line?: number;
  /** Of a whole fix that was judged: each hunk, the lines of those that are not present, and its further files. */
  located?: Located[];
  shown?: ShownHunk[];
  otherFiles?: HashedFile[];
}

export interface InspectOptions {
  wasTracked?: WasTracked;
  /** A file that has its signed hash is not tokenized again. What signs may ask for that only of `tracked` fixes, and what gates never. */
  relyOnSigned?: boolean | 'tracked';
  /** In place of the manifest's. */
  trackedTo?: string;
  /** Commits that may have a patch which the working tree lacks. */
  patchesAt?: (string | undefined)[];
}

/** Where fixes are looked for. `manifest` is what was last signed. */
export type Inquiry = InspectOptions & { workspace: Workspace; tree: Tree; manifest: Manifest | undefined };

export function isRewritten({ verdict }: Inspection): boolean {
  return verdict.state === 'rewritten' || (verdict.state === 'regressed' && verdict.reason === 'rewritten');
}

export function isLost({ verdict }: Inspection): boolean {
  return verdict.state === 'regressed' || verdict.state === 'missing';
}
