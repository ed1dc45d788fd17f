// The private temporary folder of a scratch copy. While in use, its name says whose it is, so that what a kill has left
// can be deleted. In between it is kept under its repository's name. Renaming it is the lock: one call gets the kept
// folder, and any other starts with an empty one.
import { randomBytes } from 'node:crypto';
import { lstatSync, mkdirSync, readdirSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { sha256 } from '../../ledger/canonical.js';
import { ifExists, WitnessError } from '../../ledger/errors.js';
import { isAlive } from '../../ledger/lock.js';
import { ifReadable, tried } from '../base/lenient.js';
import { pathInside } from '../base/paths.js';
import { textAt } from '../workspace/files.js';
import type { Stamp } from './mirror.js';

const KEPT = 'witness-kept-';
const STAMPS = 'stamps-1.json';
const MOST_KEPT = 4;
const KEPT_FOR_MS = 7 * 24 * 3600_000;

const keptName = (userTop: string) => KEPT + sha256(`${process.getuid?.()} ${hostname()} ${userTop}`).slice(0, 16);

/** With what is known of the files in it. */
export function takeScratchFolder(userTop: string): { folder: string; stamps: Stamp[] } {
  const parent = realpathSync.native(tmpdir());
  if (pathInside(userTop, parent) !== undefined)
    throw new WitnessError(
      'usage',
      `the temporary folder ${parent} is in the repository. Set TMPDIR to one outside it.`,
    );
  // Containers that share the folder do not share their processes' ids.
  const prefix = `witness-copy-${sha256(hostname()).slice(0, 6)}-`;
  const ours = ownFoldersIn(parent, [prefix, KEPT]);
  const kept = ours.find(({ name }) => name === keptName(userTop));
  const others = ours.filter((one) => one !== kept && one.name.startsWith(KEPT)).sort((a, b) => a.age - b.age);
  const unwanted = [
    ...ours.filter(({ name }) => name.startsWith(prefix) && !isAlive(Number.parseInt(name.slice(prefix.length), 10))),
    ...others.filter(({ age }, at) => at >= MOST_KEPT - 1 || age > KEPT_FOR_MS),
  ];
  const own = () => join(parent, `${prefix}${process.pid}-${randomBytes(4).toString('hex')}`);
  for (const { name } of unwanted) {
    const taken = own();
    if (renamed(join(parent, name), taken)) removeScratchFolder(taken);
  }
  const folder = own();
  if (!kept || !renamed(join(parent, kept.name), folder)) mkdirSync(folder, { mode: 0o700 });
  return { folder, stamps: stampsIn(folder) };
}

/** Leaves the folder for the next call, unless another has left one. */
export function keepScratchFolder(folder: string, userTop: string, stamps: Stamp[]): void {
  try {
    writeFileSync(join(folder, STAMPS), JSON.stringify(stamps), { flag: 'wx' });
    renameSync(folder, join(dirname(folder), keptName(userTop)));
  } catch {
    removeScratchFolder(folder);
  }
}

/** A test may have left something that cannot be deleted, which is no reason to withhold its result. */
export const removeScratchFolder = (folder: string) => tried(() => rmSync(folder, { recursive: true, force: true }));

const renamed = (from: string, to: string) => tried(() => renameSync(from, to));

function ownFoldersIn(parent: string, prefixes: string[]): { name: string; age: number }[] {
  return readdirSync(parent).flatMap((name) => {
    if (!prefixes.some((one) => name.startsWith(one))) return [];
    const stats = ifExists(() => lstatSync(join(parent, name)));
    const isOurs = stats?.isDirectory() && stats.uid === (process.getuid?.() ?? stats.uid);
    return stats && isOurs ? { name, age: Date.now() - stats.mtimeMs } : [];
  });
}

/** Without stamps no file counts as intact, so a list that cannot be read only costs time. */
function stampsIn(folder: string): Stamp[] {
  return ifReadable(() => JSON.parse(textAt(join(folder, STAMPS)) ?? '').filter(Array.isArray)) ?? [];
}
