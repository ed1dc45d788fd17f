// Code that one commit drops, and a later one brings back in any file. The two are then judged as one step.
import { groupBy } from '../../base/collections.js';
import { HALF, LONGEST_ABSENCE, SHORT_LINE, SHORTEST_DROP } from '../thresholds.js';
import type { Edit } from './edits.js';
import type { StepFile, StepFiles } from './step.js';

export interface Drop {
  commit: string;
  file: StepFile;
}

export const bringsBlock = ({ comeCode, goneCode }: Edit) => comeCode - goneCode >= SHORTEST_DROP;

export class Drops {
  /** For each of the latest commits, by the keys of the lines that it has dropped. */
  readonly #latest: Map<number, Drop>[] = [];

  /** The oldest commit first. */
  note(commit: string, { files }: StepFiles): void {
    const dropped = new Map<number, Drop>();
    for (const file of files) {
      const drop = { commit, file };
      for (const { gone, goneCode, comeCode } of file.edits?.edits ?? [])
        if (goneCode - comeCode >= SHORTEST_DROP)
          for (const [key, line] of gone) if (key > 0 && line.length > SHORT_LINE) dropped.set(key, drop);
    }
    // What the commit has only moved is not dropped.
    for (const { edits } of dropped.size > 0 ? files : [])
      for (const { come } of edits?.edits ?? []) for (const key of come.keys()) dropped.delete(key);
    if (this.#latest.push(dropped) > LONGEST_ABSENCE) this.#latest.shift();
  }

  /** Each drop of which the step brings back a block, with the files that get it. */
  returnsIn({ files }: StepFiles): Map<Drop, Set<StepFile>> {
    const [returns, latest] = [new Map<Drop, Set<StepFile>>(), this.#latest.filter(({ size }) => size > 0)];
    for (const file of latest.length > 0 ? files : []) {
      const keys = (file.edits?.edits ?? []).flatMap((edit) => (bringsBlock(edit) ? [...edit.come.keys()] : []));
      for (const dropped of keys.length > 0 ? latest : [])
        for (const [drop, { length }] of groupBy(
          keys.filter((key) => dropped.has(key)),
          (key) => dropped.get(key) as Drop,
        ))
          if (length > HALF * SHORTEST_DROP) returns.set(drop, (returns.get(drop) ?? new Set<StepFile>()).add(file));
    }
    return returns;
  }
}
