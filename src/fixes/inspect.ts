import { byId } from '../collections.js';
import type { Loss } from '../history/loss.js';
import type { Tree } from '../workspace/tree.js';
import type { Workspace } from '../workspace/workspace.js';
import { type ExpectedHash, examine, type Sighting } from './examine.js';
import type { Fix } from './fix.js';
import { generatedAmong, trackedWhenSigned, type WasTracked } from './generated.js';
import type { Manifest } from './manifest.js';

export interface Finding {
  fix: Fix;
  sighting: Sighting | { state: 'unbuilt' };
  /** The file that the sighting is of, where the fix has moved. */
  movedTo?: string;
  /** Set where the fix is regressed or missing. */
  loss?: Loss;
  /** Where a lost fix stood, once `placeLosses` has looked. */
  line?: number;
}

export function isLost({ sighting }: Finding): boolean {
  return sighting.state === 'regressed' || sighting.state === 'missing';
}

/** Says of each fix whether `tree` has it: in its file, or wherever it has moved. `manifest` is what was last signed. */
export async function inspect(
  workspace: Workspace,
  tree: Tree,
  fixes: Fix[],
  manifest: Manifest | undefined,
  wasTracked: WasTracked = trackedWhenSigned(workspace, manifest),
): Promise<Finding[]> {
  const signed = byId(manifest?.fixes ?? []);
  const expected: ExpectedHash = ({ id }, path) => {
    const entry = signed.get(id);
    return (entry?.movedTo ?? entry?.file) === path ? entry?.sha256 : undefined;
  };
  const sightings = await examine(tree, fixes, expected);
  const findings = fixes.map((fix): Finding => ({ fix, sighting: sightings.get(fix) ?? { state: 'missing' } }));

  const lost = findings.filter(isLost);
  if (lost.length === 0) return findings;
  const generated = await generatedAmong(
    workspace,
    tree,
    lost.map(({ fix }) => fix.file),
    wasTracked,
  );
  for (const finding of lost.filter(({ fix }) => generated.has(fix.file))) {
    if (finding.sighting.state === 'missing') finding.sighting = { state: 'unbuilt' };
    else finding.loss = { kind: 'generated' };
  }
  const untraced = lost.filter(({ fix }) => !generated.has(fix.file));
  if (untraced.length > 0) {
    const { trace } = await import('./moves.js');
    await trace(workspace, tree, untraced, { expected, lastSeenIn: ({ id }) => signed.get(id)?.movedTo });
  }
  return findings;
}

/** Gives each lost fix its `line`. `base` is a commit to look in where the history does not say which had it last. */
export async function placeLosses(workspace: Workspace, tree: Tree, findings: Finding[], base?: string): Promise<void> {
  const regressed = findings.filter(({ sighting }) => sighting.state === 'regressed');
  if (regressed.length > 0) await (await import('./lost-lines.js')).findLines(workspace, tree, regressed, base);
}

/** "Could not check" is an error unless something has failed, which outranks it. */
export function throwIfUnreadable(findings: Finding[]): void {
  for (const { sighting } of findings) if (sighting.state === 'unreadable') throw sighting.error;
}
