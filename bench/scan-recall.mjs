// How many real reverts of fixes does `witness scan` find when their messages say nothing?
//
//   npm run build && node bench/scan-recall.mjs <repository>…
//
// The messages are replaced in a temporary copy of the history, which borrows the repository's objects.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const CLI = fileURLToPath(new URL('../dist/bin/witness.cjs', import.meta.url));
/** Chosen apart from the scan's own words, so that a fix which the scan does not recognise counts as a miss. */
const FIX = /\b(?:bug|hot)?fix|\bbug/i;
const HIDDEN = 'Change some files\n';
const OUTPUT = { encoding: 'latin1', maxBuffer: 1 << 30 };

function git(cwd, args, input = '') {
  return execFileSync('git', args, { cwd, input: Buffer.from(input, 'latin1'), ...OUTPUT });
}

function commitsOf(repository) {
  const records = git(repository, ['rev-list', '--format=%P%n%B%x00', 'HEAD', '--']).split('\0').slice(0, -1);
  return new Map(
    records.map((record) => {
      const [, oid, parents, message] = /^\n?commit (\w+)\n([^\n]*)\n(.*)/s.exec(record);
      return [oid, { oid, isMerge: parents.includes(' '), subject: message.split('\n')[0], message }];
    }),
  );
}

/** The commits that `git revert` made of a fix in this history. */
function revertsOfFixes(commits) {
  return [...commits.values()].flatMap((revert) => {
    const fix = commits.get(/^This reverts commit (\w+)/m.exec(revert.message)?.[1]);
    const counts = fix && !fix.isMerge && FIX.test(fix.subject) && !/^revert/i.test(fix.subject);
    return counts && !revert.isMerge && /^revert/i.test(revert.subject) ? { fix, revert } : [];
  });
}

/** Rewrites the copy's history without the messages of `hidden`, and returns each commit's new id by its old one. */
function hideMessages(copy, hidden) {
  git(copy, ['update-ref', 'refs/witness/recall', 'HEAD']);
  const stream = git(copy, ['fast-export', '--no-data', '--show-original-ids', '--reencode=no', 'refs/witness/recall']);
  const header = /^mark (:\d+)\noriginal-oid (\w+)\n(?:(?!data )[^\n]*\n)*(data (\d+)\n)/gm;
  const oldIds = new Map();
  let [rewritten, from] = ['', 0];
  for (let found = header.exec(stream); found; found = header.exec(stream)) {
    const [, mark, oid, data, length] = found;
    const end = header.lastIndex + Number(length);
    oldIds.set(mark, oid);
    if (hidden.has(oid)) {
      rewritten += `${stream.slice(from, header.lastIndex - data.length)}data ${HIDDEN.length}\n${HIDDEN}`;
      from = end;
    }
    header.lastIndex = end;
  }
  const marks = join(copy, '.git', 'marks');
  git(copy, ['fast-import', '--quiet', '--force', `--export-marks=${marks}`], rewritten + stream.slice(from));
  git(copy, ['update-ref', '--no-deref', 'HEAD', 'refs/witness/recall']);
  const lines = readFileSync(marks, 'utf8').trim().split('\n');
  return new Map(lines.map((line) => line.split(' ')).map(([mark, oid]) => [oldIds.get(mark), oid]));
}

function measure(repository) {
  const copy = mkdtempSync(join(tmpdir(), 'witness-recall-'));
  try {
    git(copy, ['clone', '--quiet', '--shared', '--no-checkout', '--', repository, '.']);
    const commits = commitsOf(copy);
    const pairs = revertsOfFixes(commits);
    const head = git(copy, ['rev-parse', '--short=8', 'HEAD']).trim();
    const speaking = [...commits.values()].filter(({ message }) => /revert/i.test(message));
    const hidden = speaking.filter(({ isMerge, subject }) => isMerge || /^revert/i.test(subject));
    const newIds = hideMessages(copy, new Set(hidden.map(({ oid }) => oid)));
    const answer = JSON.parse(
      spawnSync(process.execPath, [CLI, 'scan', '--all', '--json'], { cwd: copy, ...OUTPUT }).stdout,
    );
    if (answer.error) throw new Error(`${repository}: ${answer.error.message}`);
    const lossOf = ({ fix, revert }) =>
      answer.lost.find(
        (loss) => loss.fix.commit === newIds.get(fix.oid) && loss.undoneBy.commit === newIds.get(revert.oid),
      );
    return { head, commits: commits.size, reverts: pairs.length, missed: pairs.filter((pair) => !lossOf(pair)) };
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}

const repositories = process.argv.slice(2).map((path) => resolve(path));
if (repositories.length === 0) {
  console.error('usage: node bench/scan-recall.mjs <repository>…');
  process.exit(2);
}
const total = { found: 0, reverts: 0 };
for (const repository of repositories) {
  const { head, commits, reverts, missed } = measure(repository);
  total.found += reverts - missed.length;
  total.reverts += reverts;
  console.log(`${basename(repository)} at ${head}, ${commits} commits: found ${reverts - missed.length} of ${reverts}`);
  for (const { fix, revert } of missed)
    console.log(`    missed ${fix.oid.slice(0, 8)}, reverted by ${revert.oid.slice(0, 8)}`);
}
console.log(`total: found ${total.found} of ${total.reverts}`);
