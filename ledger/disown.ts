import type { Disowning, Entry } from './entry.js';
import { WitnessError } from './errors.js';
import type { Ledger } from './ledger.js';
import { childless } from './order.js';

/**
 * What to sign in order to disown `target`: a line number, or the start of an entry's id. An edited line leaves two
 * faults, itself and the hole where its original stood, so both are covered.
 */
export function disowningsFor(ledger: Ledger<unknown>, target: string, reason: string): Disowning[] {
  const all = ledger.all();
  const holes = holesIn(ledger, all);
  const id = identify(ledger, all, [...holes.keys()], target);
  if (ledger.disowning(id)) throw new WitnessError('usage', `entry ${id.slice(0, 12)} is already disowned`);

  const bridging = (hole: string): Disowning => {
    const above = all.filter((entry) => entry.offset < (holes.get(hole)?.offset ?? 0));
    return { entry: hole, parents: childless(above).map((entry) => entry.id), reason };
  };
  const entry = ledger.get(id);
  if (!entry) return [bridging(id)];
  const original = isIntact(ledger, entry, all)
    ? undefined
    : [...holes].find(([, child]) => child.offset > entry.offset);
  return [{ entry: id, reason }, ...(original ? [bridging(original[0])] : [])];
}

/** Each id that is named as a parent and is not in the file, with the first entry to name it. */
function holesIn(ledger: Ledger<unknown>, all: Entry<unknown>[]): Map<string, Entry<unknown>> {
  const holes = new Map<string, Entry<unknown>>();
  for (const entry of all.filter(({ id }) => !ledger.disowning(id))) {
    for (const id of entry.parents) {
      if (!ledger.get(id) && !ledger.disowning(id) && !holes.has(id) && ledger.signatureHolds(entry))
        holes.set(id, entry);
    }
  }
  return holes;
}

function isIntact(ledger: Ledger<unknown>, entry: Entry<unknown>, all: Entry<unknown>[]): boolean {
  return entry.kind === 'unsigned' ? !childless(all).includes(entry) : ledger.signatureHolds(entry);
}

function identify(ledger: Ledger<unknown>, all: Entry<unknown>[], holes: string[], target: string): string {
  let matches: string[];
  if (/^\d{1,7}$/.test(target)) {
    const lines = ledger.file.lineNumbers(all.map((entry) => entry.offset));
    matches = all.filter((entry) => lines.get(entry.offset) === Number(target)).map((entry) => entry.id);
  } else if (/^[0-9a-f]{8,64}$/.test(target)) {
    matches = [...all.map((entry) => entry.id), ...holes].filter((id) => id.startsWith(target));
  } else {
    throw new WitnessError('usage', `"${target}" is neither a line number nor 8 or more digits of an entry's id`);
  }
  const [match, other] = matches;
  if (!match) throw new WitnessError('not-found', `${ledger.file.path} has no entry ${target}`);
  if (other) throw new WitnessError('usage', `several entries start with ${target}; give more digits`);
  return match;
}
