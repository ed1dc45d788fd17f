import { deepStrictEqual, strictEqual } from 'node:assert';
import { nodeStart, witness } from './measure.mjs';
import { commitAll, emptyRepository, filler, importCommits, markerOf, range, write } from './projects.mjs';

const [FIXES, FILES] = [117, 60];
const UNDONE = 'requireSession(request.headers.cookie);\n';
const pathOf = (file) => `src/${file}.js`;

/** Each fix adds a line to each of two files of 20 KB. The commits after them edit one file each. */
function fixedProject(scratch, fixes, files, length) {
  const blocks = range(files).map((file) => filler(file, 20_000));
  const change = (message, changed) => ({
    message,
    files: Object.fromEntries(changed.map((file) => [pathOf(file), blocks[file].join('')])),
  });
  function* commits() {
    yield change('Start', range(files));
    for (const fix of range(fixes)) {
      const changed = [fix % files, (fix + 1) % files];
      for (const [index, file] of changed.entries())
        blocks[file][(fix * 7 + index * 3) % 50] += fix === 0 ? UNDONE : `${markerOf(`${fix}x${index}`)};\n`;
      yield change(`fix: reject order ${fix}`, changed);
    }
    for (let index = fixes + 1; index < length; index++) {
      const [file, block] = [(index * 37) % files, 60 + (index % 41)];
      blocks[file][block] = blocks[file][block].replace(/\/ \d+;/, `/ ${index + 1000};`);
      yield change(`${index % 5 ? 'Tune' : 'fix:'} page size ${index}`, [file]);
    }
  }
  const root = emptyRepository(scratch);
  importCommits(root, commits());
  return { root, first: blocks[0].join('') };
}

export function* whole(scratch, scale) {
  const { root } = fixedProject(scratch, FIXES * scale, FILES * scale, 0);
  for (const args of [['scan', '--add'], ['regen']]) witness(root, args).work();
  const ours = witness(root, ['verify']);
  strictEqual(ours.json().summary.pass, FIXES * scale);
  const name = `verify, ${FIXES * scale} whole fixes in ${FILES * scale} files`;
  yield { name, ours, unit: 'node -e 0', against: nodeStart, most: 3 };
}

export function* base(scratch, scale) {
  const { root, first } = fixedProject(scratch, FIXES, FILES, 10_000 * scale);
  const limits = { unit: 'node -e 0', against: nodeStart, most: 10 };
  const ordinary = witness(root, ['scan', '--base', 'HEAD~']);
  yield { name: `scan --base, an ordinary commit after ${10_000 * scale}`, ours: ordinary, ...limits };

  write(root, pathOf(0), first.replace(UNDONE, ''));
  commitAll(root, 'Tidy');
  const ours = witness(root, ['scan', '--base', 'HEAD~'], { status: 1 });
  deepStrictEqual(
    ours.json().lost.map(({ fix }) => fix.subject),
    ['fix: reject order 0'],
  );
  yield { name: `scan --base, an undo after ${10_000 * scale}, with its culprit`, ours, ...limits, most: 25 };
}
