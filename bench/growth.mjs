// Inputs that are large in one way each. Ten times the input may take eleven times as long.
import { deepStrictEqual, strictEqual } from 'node:assert';
import { closeSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { Header } from 'tar';
import { git, job, nodeStart, witness } from './measure.mjs';
import { commitAll, emptyRepository, filler, importCommits, markerOf, range, write } from './projects.mjs';

const SLOWEST_STEP = { unit: 'node -e 0', against: nodeStart, most: 150 };
const guarded = (file, blocks = filler(file, 4000)) => blocks.toSpliced(9, 0, `${markerOf(file)};\n`).join('');

function* tenfold(name, size, jobFor, limits) {
  const [against, ours] = [jobFor(size / 10), jobFor(size)];
  yield { name, ours, unit: 'a tenth of that', against, most: 11 };
  if (limits) yield { name, ours, ...limits };
}

/** The last commit puts back what the fix had changed. */
function undoOf(scratch, unfixed, fixed) {
  const root = emptyRepository(scratch);
  importCommits(root, [
    { message: 'Start', files: unfixed },
    { message: 'fix: reject orders', files: fixed },
    { message: 'Sync', files: unfixed },
  ]);
  const ours = witness(root, ['scan', '--base', 'HEAD~'], { status: 1 });
  strictEqual(ours.json().lost.length, 1);
  return ours;
}

export function* files(scratch, scale) {
  const all = (count, textOf) => Object.fromEntries(range(count).map((file) => [`src/${file}.js`, textOf(file)]));
  const jobFor = (count) =>
    undoOf(
      scratch,
      all(count, (file) => filler(file, 4000).join('')),
      all(count, (file) => guarded(file)),
    );
  yield* tenfold(`scan --base, an undo in ${1000 * scale} files`, 1000 * scale, jobFor, SLOWEST_STEP);
}

export function* hunks(scratch, scale) {
  const versions = (count) => {
    const blocks = filler(0, 400 * count);
    const fixed = blocks.map((block, at) => (at % 2 ? block : `${block}${markerOf(at)};\n`));
    return [blocks, fixed].map((some) => ({ 'src/0.js': some.join('') }));
  };
  const count = 1000 * scale;
  yield* tenfold(`scan --base, an undo of ${count} hunks`, count, (some) => undoOf(scratch, ...versions(some)));
  yield* tenfold(`contains, a fix of ${count} hunks`, count, (some) => {
    const [root, [unfixed, fixed]] = [emptyRepository(scratch), versions(some)];
    const reworked = { 'src/0.js': fixed['src/0.js'].replaceAll('await get(', 'await fetchPage(') };
    importCommits(
      root,
      [unfixed, fixed, reworked].map((changed) => ({ message: 'Change', files: changed })),
    );
    return witness(root, ['contains', 'HEAD~', '--in', 'HEAD']);
  });
}

export function* line(scratch, scale) {
  const json = (entries, limitOf) => ({
    'limits.json': JSON.stringify(range(entries).map((id) => ({ id, name: `plan ${id}`, limit: limitOf(id) }))),
  });
  const jobFor = (entries) => {
    const root = emptyRepository(scratch);
    importCommits(root, [
      { message: 'Start', files: json(entries, (id) => id * 7) },
      { message: 'fix: lower some limits', files: json(entries, (id) => (id % 50 ? id * 7 : -id)) },
      { message: 'Export anew', files: json(entries, (id) => id * 11 + 3) },
    ]);
    return witness(root, ['scan', '--base', 'HEAD~']);
  };
  yield* tenfold(`scan --base, a line of ${200 * scale} KB of JSON overwritten`, 4500 * scale, jobFor);
  yield {
    name: `scan --base, a line of ${2 * scale} MB of JSON overwritten`,
    ours: jobFor(45_000 * scale),
    ...SLOWEST_STEP,
  };
}

/** Each release edits 20 of 500 files. The first half are from before the fix's file. */
export function* tags(scratch, scale) {
  const released = (count) => {
    const root = emptyRepository(scratch);
    const edited = (tag, some) =>
      Object.fromEntries(some.map((file) => [`src/${file}.js`, `${filler(file, 20_000).join('')}ship(${tag});\n`]));
    const order = 'export function place(order, limits) {\n  audit(order.customer, limits.source);\n';
    const queue = '  return queue.push({ order, placedAt: clock.now() });\n}\n';
    const own = (tag, isFixed) => `${order}${isFixed ? `  ${markerOf(0)};\n` : ''}${queue}ship(${tag});\n`;
    importCommits(
      root,
      range(count).map((tag) => ({
        message: `Release ${tag}`,
        files: {
          ...edited(tag, tag === 0 ? range(500) : range(20).map((at) => (tag * 37 + at * 23) % 500)),
          ...(tag >= count / 2 && { 'src/orders.js': own(tag, tag > count * 0.75) }),
        },
      })),
    );
    for (const [tag, oid] of git(root, 'rev-list', '--reverse', 'HEAD').split('\n').entries())
      git(root, 'tag', `v${tag}`, oid);
    git(root, 'switch', '-qc', 'fix', `v${count / 2}`);
    write(root, 'src/orders.js', own(count / 2, true));
    commitAll(root, 'fix: reject orders');
    return root;
  };
  const count = 400 * scale;
  const roots = new Map([count / 10, count].map((some) => [some, released(some)]));
  const containsFor = (some) => {
    const ours = witness(roots.get(some), ['contains', 'fix', '--in', 'v*'], { status: 1 });
    deepStrictEqual(
      ours.json().results.map(({ verdict }) => verdict),
      range(some).map((tag) => (tag < some / 2 ? 'no-code' : tag > some * 0.75 ? 'present' : 'absent')),
    );
    return ours;
  };
  const limits = { unit: 'node -e 0', against: nodeStart, most: 300 };
  yield* tenfold(`contains, ${count} tags, half of them without the file`, count, containsFor, limits);
  const backportsFor = (some) => witness(roots.get(some), ['backports', 'fix', 'v*'], { status: 1 });
  yield* tenfold(`backports, one fix for ${count} tags`, count, backportsFor);
}

export function* archive(scratch, scale) {
  const root = emptyRepository(scratch);
  importCommits(root, [
    { message: 'Start', files: { 'src/0.js': filler(0, 4000).join('') } },
    { message: 'fix: reject orders', files: { 'src/0.js': guarded(0) } },
  ]);
  const [path, count] = [join(scratch, 'large.tar'), 10_001 * scale];
  const descriptor = openSync(path, 'w');
  for (const file of range(count)) {
    // One of them has 200 MB.
    const text = file === 0 ? guarded(0) : ''.padEnd(file === 1 ? 2e8 : 1e5, `step(${file});\n`);
    const [header, padding] = [Buffer.alloc(512), Buffer.alloc(-text.length & 511)];
    new Header({ path: `package/src/${file}.js`, size: text.length, mode: 0o644, type: 'File' }).encode(header);
    writeSync(descriptor, Buffer.concat([header, Buffer.from(text), padding]));
  }
  writeSync(descriptor, Buffer.alloc(1024));
  closeSync(descriptor);
  const ours = witness(root, ['contains', 'HEAD', '--in', path]);
  const name = `contains, a tar with ${1.2 * scale} GB of source`;
  yield { name, ours, unit: 'sha256sum', against: job(root, ['sha256sum', path]), mostMegabytes: 400 };
}
