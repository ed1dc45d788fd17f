// Made-up repositories to measure on.
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { encodeEntry } from '../dist/ledger/entry.js';
import { selfAttestedKey } from '../dist/ledger/keys.js';
import { snapshotFormat } from '../dist/src/fixes/snapshot.js';
import { git, run, witness } from './measure.mjs';

export const HISTORY = 'verification-history.jsonl';
export const range = (length) => Array.from({ length }, (_, index) => index);
export const markerOf = (fix) => `if (order.total${fix} > limits.max) throw new RangeError('over ${fix}')`;

/** Code with comments, strings and slashes. */
export function filler(file, bytes, path = 'src/index.ts') {
  const block = (n) =>
    `/** Fetches page ${n}. */\nexport async function load${file}x${n}(id) {\n  const url = \`https://example.com/v${n}/\${id}\`; // the API's\n  return (await get(url, '${path}')).size / ${n + 1};\n}\n`;
  return range(Math.round(bytes / block(10).length)).map(block);
}

export function write(root, path, content) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), content);
}

export function emptyRepository(scratch) {
  const root = mkdtempSync(join(scratch, 'repo-'));
  git(root, 'init', '-q', '-b', 'main');
  appendFileSync(join(root, '.git/config'), '[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n');
  return root;
}

export function commitAll(root, message) {
  git(root, 'add', '-A');
  git(root, 'commit', '-q', '-m', message);
}

export function writeList(root, fixes, fileOf) {
  const entries = range(fixes).map((fix) => {
    return { id: `BUG-${fix}`, desc: `Reject order ${fix}`, file: fileOf(fix), marker: markerOf(fix), word: true };
  });
  write(root, 'witness-fixes.json', `${JSON.stringify({ fixes: entries }, null, 2)}\n`);
}

/** Fixes spread through files, signed once. */
export function signedProject(scratch, fixes, files, { path, bytes = 20_000 } = {}) {
  const root = emptyRepository(scratch);
  for (const file of range(files)) {
    const blocks = filler(file, bytes, path);
    for (let fix = file; fix < fixes; fix += files)
      blocks[(fix * 7 + Math.floor(fix / files) * 11) % blocks.length] += `${markerOf(fix)};\n`;
    write(root, `src/${file}.js`, blocks.join(''));
  }
  writeList(root, fixes, (fix) => `src/${fix % files}.js`);
  commitAll(root, 'Start');
  witness(root, ['regen']).work();
  return root;
}

/**
 * Repeats the history's one line until there are `length`, in that version. BUG-0 is lost in the last `lost`. `edit` may
 * change the fixes' states before each line is written.
 */
export function lengthenHistory(root, length, version, lost = 0, edit = () => {}) {
  const path = join(root, HISTORY);
  const { parents: _, offset: __, signer, signature, ...record } = JSON.parse(readFileSync(path, 'utf8'));
  if (version === 1) for (const state of Object.values(record.fixes)) delete state.def;
  const format = snapshotFormat();
  let place = { parents: [], offset: 0 };
  writeFileSync(path, '');
  for (const index of range(length)) {
    edit(record.fixes, index);
    record.fixes['BUG-0'].markerVerified = index < length - lost;
    const line = { ...record, v: version, issuedAt: new Date(index * 60_000).toISOString() };
    const { id, text } =
      version === 1 ? { text: JSON.stringify(line) } : encodeEntry(format, line, place, selfAttestedKey());
    appendFileSync(path, `${text}\n`);
    place = { parents: [id], offset: place.offset + Buffer.byteLength(text) + 1 };
  }
}

/** A history in one go. Each commit is `{message, files: {path: text}}`. */
export function importCommits(root, commits) {
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const script = join(root, '.git/import');
  let time = 1_700_000_000;
  for (const { message, files } of commits) {
    const changes = Object.entries(files).map(([path, text]) => `M 644 inline ${path}\n${data(text)}`);
    const header = `commit refs/heads/main\ncommitter Bench <bench@example.com> ${time++} +0000\n`;
    appendFileSync(script, header + data(message) + changes.join(''));
  }
  run(root, ['sh', '-c', 'git fast-import --quiet < .git/import && rm .git/import']);
  git(root, 'repack', '-adfq');
  git(root, 'reset', '-q', '--hard');
}
