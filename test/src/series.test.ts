import { structuredPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { followedBy, stretchOf } from '../../src/match/cut/series.js';

const edit = fc.tuple(fc.nat(40), fc.nat(3), fc.nat(3));

test('the sum of a series leads from its last version back to its first', () => {
  fc.assert(
    fc.property(fc.array(fc.array(edit, { maxLength: 4 }), { maxLength: 5 }), (series) => {
      let count = 0;
      const fresh = (length) => Array.from({ length }, () => `line ${count++}\n`);
      const first = fresh(40);
      let [lines, known] = [first, []];
      for (const edits of series) {
        const next = edits.reduce((text, [at, gone, added]) => text.toSpliced(at, gone, ...fresh(added)), lines);
        for (const hunk of structuredPatch('a', 'a', lines.join(''), next.join(''), '', '', { context: 2 }).hunks)
          known = followedBy(known, stretchOf(hunk));
        lines = next;
      }
      for (const { start, before, after } of known.toReversed()) {
        expect(lines.slice(start - 1, start - 1 + after.length)).toEqual(after);
        lines = lines.toSpliced(start - 1, after.length, ...before);
      }
      expect(lines).toEqual(first);
    }),
  );
});
