import { deepStrictEqual, ok } from 'node:assert';
import { git, job, nodeStart, run, witness } from './measure.mjs';
import { commitAll, emptyRepository, filler, importCommits, markerOf, range, write, writeList } from './projects.mjs';

const [FILES, LOST] = [200, 50];
const pathOf = (file) => `src/part${file % 10}/${file}.js`;

/** Each commit edits one file, and every fifth says that it fixes something. Fifty, spread evenly, undo a real fix. */
function* commits(length) {
  const blocks = range(FILES).map((file) => [...filler(file, 4000), `accept(order, ${file}, limits.none);\n`]);
  const change = (message, files) => ({
    message,
    files: Object.fromEntries(files.map((file) => [pathOf(file), blocks[file].join('')])),
  });
  const unfixed = blocks.map((file) => file.at(-1));
  yield change('Start', range(FILES));
  for (let index = 1; index < length; index++) {
    const undone = (index - 100) / Math.floor((length - 100) / LOST);
    const file = (index * 37) % FILES;
    if (index <= LOST) {
      blocks[index - 1].splice(-1, 1, `${markerOf(index - 1)};\n`);
      yield change(`fix: reject order ${index - 1}`, [index - 1]);
    } else if (Number.isInteger(undone) && undone >= 0 && undone < LOST) {
      blocks[undone].splice(-1, 1, unfixed[undone]);
      yield change(`Update ${undone}`, [undone]);
    } else {
      const block = index % (blocks[file].length - 1);
      blocks[file][block] = blocks[file][block].replace(/\/ \d+;/, `/ ${index + 1000};`);
      yield change(`${index % 5 ? 'Tune' : 'fix:'} page size ${index}`, [file]);
    }
  }
}

function busyProject(scratch, length) {
  const root = emptyRepository(scratch);
  importCommits(root, commits(length));
  return root;
}

export function* culprit(scratch, scale) {
  const root = busyProject(scratch, 10_000 * scale);
  writeList(root, LOST, pathOf);
  const ours = witness(root, ['history', 'regressions'], { status: 1 });
  deepStrictEqual(
    ours.json().map(({ culprit }) => culprit.subject),
    range(LOST).map((fix) => `Update ${fix}`),
  );
  const each = (work) => ({ work: () => range(LOST).map(work) });
  const name = `culprits, ${LOST} in ${10_000 * scale} commits`;
  const pickaxe = each((fix) => git(root, 'log', '--first-parent', '-1', `-S${markerOf(fix)}`, '--', pathOf(fix)));
  yield { name, ours, unit: 'git log -S per fix', against: pickaxe, most: 1 / 5 };

  const good = git(root, 'rev-list', '--reverse', 'HEAD').split('\n')[LOST];
  const bisect = each((fix) => {
    git(root, 'bisect', 'start', 'main', good);
    run(root, ['git', 'bisect', 'run', 'grep', '-qF', markerOf(fix), pathOf(fix)]);
    git(root, 'bisect', 'reset');
  });
  yield { name, ours, unit: 'git bisect run per fix', against: bisect, most: 1 / 15 };
}

export function* scan(scratch, scale) {
  const root = busyProject(scratch, 10_000 * scale);
  const ours = witness(root, ['scan'], { status: 1 });
  deepStrictEqual(ours.json().lost.length, LOST);
  const against = job(root, ['git', 'log', '-p', '-U0']);
  yield {
    name: `scan, ${10_000 * scale} commits`,
    ours,
    unit: 'git log -p -U0',
    against,
    most: 1.5,
    mostMegabytes: 300,
  };
  const all = witness(root, ['scan', '--all'], { status: 1 });
  yield { name: `scan --all, ${10_000 * scale} commits`, ours: all, unit: 'scan', against: ours, most: 2 };
}

export function* contains(scratch, scale) {
  const tags = 50 * scale;
  const root = busyProject(scratch, 100 * tags);
  const line = git(root, 'rev-list', '--reverse', 'HEAD').split('\n');
  for (const tag of range(tags)) git(root, 'tag', `v${tag}`, line[100 * tag]);
  const lost = line.indexOf(git(root, 'rev-list', '--grep=^Update 25$', 'HEAD'));
  const ours = witness(root, ['contains', line[26], '--in', 'v*'], { status: 1 });
  deepStrictEqual(
    ours.json().results.map(({ verdict }) => verdict),
    range(tags).map((tag) => (tag > 0 && 100 * tag < lost ? 'present' : 'absent')),
  );
  yield { name: `contains, one fix in ${tags} tags`, ours, unit: 'node -e 0', against: nodeStart, most: 40 };
}

export function* backports(scratch, scale) {
  const root = busyProject(scratch, 2000 * scale);
  git(root, 'branch', 'stable', git(root, 'rev-list', '--max-parents=0', 'HEAD'));
  const ours = witness(root, ['backports', 'main', 'stable'], { status: 1 });
  const { results } = ours.json();
  ok(results.length > 300 && results.every(({ verdict }) => verdict !== 'present'));
  const against = job(root, ['git', 'log', '-p', '-U0']);
  yield { name: `backports, ${2000 * scale} commits`, ours, unit: 'git log -p -U0', against, mostMegabytes: 300 };
}

/** Ten fixes in each file. A day has 30 commits, of which a third are fixes, and two reword an older one. */
export function* track(scratch, scale) {
  const [root, files, day] = [emptyRepository(scratch), FILES * scale, 30];
  const blocks = range(files).map((file) => filler(file, 6000));
  const change = (message, file) => ({ message, files: { [pathOf(file)]: blocks[file].join('') } });
  const edit = (message, number, from, to) => {
    const [file, block] = [number % files, 2 * Math.floor(number / files)];
    blocks[file][block] = blocks[file][block].replace(from, to);
    return change(message, file);
  };
  const fix = (number) => edit(`fix: reject order ${number}`, number, '  return', `  ${markerOf(number)};\n  return`);
  const start = {
    message: 'Start',
    files: Object.fromEntries(blocks.map((all, file) => [pathOf(file), all.join('')])),
  };
  const later = (at) =>
    at % 3 === 0
      ? fix(10 * files + at)
      : at % 10 === 1
        ? edit(`Reject order ${at} by its policy`, at, markerOf(at), `policies.enforce(order.kind, rule${at}, order)`)
        : edit(`Tune page size ${at}`, 12 * files + at, /\/ \d+;/, `/ ${at + 1000};`);
  importCommits(root, [start, ...range(10 * files).map(fix), ...range(day).map(later)]);
  git(root, 'checkout', '-q', '-B', 'signed', `main~${day}`);
  witness(root, ['regen', '--track']).work();
  commitAll(root, 'Sign');
  const [count, unit] = [`${10 * files} tracked fixes`, 'node -e 0'];
  deepStrictEqual(witness(root, ['verify']).json().summary.pass, 10 * files);
  yield { name: `verify, ${count}`, ours: witness(root, ['verify']), unit, against: nodeStart, most: 10 };

  git(root, 'cherry-pick', `main~${day}..main`);
  const before = () => [git(root, 'reset', '-q', '--hard'), git(root, 'clean', '-qfd')];
  const ours = witness(root, ['regen', '--track'], { before });
  deepStrictEqual(ours.json().tracked.length, day / 3 + 2);
  yield { name: `regen --track after ${day} commits, ${count}`, ours, unit, against: nodeStart, most: 50 };

  commitAll(root, 'Sign');
  write(root, pathOf(0), edit('', 12 * files, /\/ \d+;/, '/ 7;').files[pathOf(0)]);
  git(root, 'add', '-A');
  const hooks = {
    'pre-commit': witness(root, ['hook', 'pre-commit', '--no-scan']),
    'commit-msg': witness(root, ['hook', 'commit-msg', '.git/COMMIT_EDITMSG']),
    Stop: witness(root, ['hook', 'claude'], { input: '{"hook_event_name": "Stop"}' }),
  };
  for (const [name, hook] of Object.entries(hooks))
    yield { name: `the ${name} hook, ${count}`, ours: hook, unit, against: nodeStart, most: 10 };
}
