// What the rules find after a change, and did not find before it.
import { groupBy } from '../../base/collections.js';
import type { Supervision } from '../execute.js';
import { findingsOf, type RuleFinding, runCheck } from './executor.js';
import type { Rule } from './rule.js';

/** Lines shift, so they do not count. A second finding of the same kind in a file is a new one. */
export function newAmong(findings: RuleFinding[], known: RuleFinding[]): RuleFinding[] {
  const keyOf = ({ file, message }: RuleFinding) => `${file}\0${message}`;
  const unmatched = groupBy(known, keyOf);
  return findings.filter((finding) => !unmatched.get(keyOf(finding))?.pop());
}

interface Before {
  /** Only asked for if there is a finding. */
  copy(): Promise<{ root: string; paths: string[] }>;
  /** Today's name of each file that had another. */
  renamed: ReadonlyMap<string | undefined, string>;
}

/** Those of `found` that the rule does not find in the state before the change. */
export async function newSince(
  { copy, renamed }: Before,
  rule: Rule,
  found: RuleFinding[],
  supervision: Supervision = {},
): Promise<RuleFinding[]> {
  if (found.length === 0) return [];
  const { root, paths } = await copy();
  const known = findingsOf(await runCheck(rule, root, paths, supervision));
  const underNewNames = known.map((one) => ({ ...one, file: renamed.get(one.file) ?? one.file }));
  return newAmong(found, underNewNames);
}
