import { WitnessError } from '../../ledger/errors.js';
import { byId } from '../base/collections.js';
import { counted } from '../base/wording.js';
import type { Tree } from '../workspace/tree.js';
import type { Workspace } from '../workspace/workspace.js';
import { type Expected, examine, lookAt } from './examine.js';
import { type Fix, sameTerms } from './fix.js';
import { generatedAmong, trackedWhenSigned } from './generated.js';
import { type Inquiry, type Inspection, type InspectOptions, isLost } from './inspection.js';
import type { Manifest } from './manifest.js';
import type { WholeFix } from './whole/inspect.js';

/** Says of each fix whether `tree` has it: in its file, or wherever it has moved. `manifest` is what was last signed. */
export async function inspect(
  workspace: Workspace,
  tree: Tree,
  fixes: Fix[],
  manifest: Manifest | undefined,
  options: InspectOptions = {},
): Promise<Inspection[]> {
  const inquiry = { ...options, workspace, tree, manifest };
  const whole = fixes.filter((fix): fix is WholeFix => fix.patch !== undefined);
  const others = fixes.filter(({ patch }) => patch === undefined);
  const marked = await inspectMarkers(inquiry, others);
  if (whole.length === 0) return marked;
  const patched = await (await import('./whole/inspect.js')).inspectWhole(inquiry, whole);
  const [markers, patches] = [marked.values(), patched.values()];
  return fixes.flatMap(({ patch }) => (patch === undefined ? markers : patches).next().value ?? []);
}

async function inspectMarkers(inquiry: Inquiry, fixes: Fix[]): Promise<Inspection[]> {
  const { workspace, tree, manifest, relyOnSigned, wasTracked = trackedWhenSigned(workspace, manifest) } = inquiry;
  const signed = byId(manifest?.fixes ?? []);
  const expected: Expected = (fix, path) => {
    const entry = signed.get(fix.id);
    if (!entry || (entry.movedTo ?? entry.file) !== path) return undefined;
    const present =
      relyOnSigned === true && entry.markerVerified && !entry.unchecked && !entry.plain && sameTerms(entry, fix);
    return { sha256: entry.sha256, present };
  };
  const inspections: Inspection[] = await examine(tree, fixes, expected);

  const loose = inspections.filter(({ verdict }) => verdict.state === 'present' && verdict.loose);
  const strict = loose.length > 0 ? await (await import('./registration.js')).onceStrict(inquiry, loose) : [];
  for (const inspection of strict) {
    inspection.fix = { ...inspection.fix, strict: true };
    inspection.verdict = await (await lookAt(tree, inspection.fix.file, expected))(inspection.fix);
  }

  const lost = inspections.filter(isLost);
  if (lost.length === 0) return inspections;
  const files = lost.map(({ fix }) => fix.file);
  const generated = await generatedAmong(workspace, tree, files, wasTracked);
  for (const inspection of lost.filter(({ fix }) => generated.has(fix.file))) {
    if (inspection.verdict.state === 'missing') inspection.verdict = { state: 'unbuilt' };
    else inspection.loss = { kind: 'generated' };
  }
  const untraced = lost.filter(({ fix }) => !generated.has(fix.file));
  if (untraced.length > 0) await (await import('./follow.js')).trace({ workspace, tree, expected, signed }, untraced);
  for (const inspection of untraced.filter(({ loss }) => loss?.kind === 'never')) {
    const entry = signed.get(inspection.fix.id);
    if (entry?.markerVerified && sameTerms(entry, inspection.fix)) inspection.loss = { kind: 'only-signed' };
  }
  return inspections;
}

/** Gives each lost fix its `line`. `base` is a commit to look in where the history does not say which had it last. */
export async function placeLosses(workspace: Workspace, tree: Tree, inspections: Inspection[], base?: string) {
  const regressed = inspections.filter(({ fix, verdict }) => verdict.state === 'regressed' && fix.patch === undefined);
  if (regressed.length > 0) await (await import('./lost-lines.js')).findLines(workspace, tree, regressed, base);
}

/** "Could not check" is an error unless something has failed, which outranks it. */
export function throwIfUnreadable(inspections: Inspection[], present = 0): void {
  const others = present > 0 ? ` ${counted(present, 'other fix is', 'other fixes are')} present.` : '';
  for (const { verdict } of inspections)
    if (verdict.state === 'unreadable') throw new WitnessError(verdict.error.code, verdict.error.message + others);
}
