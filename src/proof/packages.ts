// The user's `node_modules` and symlinks as a scratch copy has them, with no link that leads back into the user's tree.
import { readdirSync, readFileSync, readlinkSync, realpathSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { ifExists } from '../../ledger/errors.js';
import { ifReadable } from '../base/lenient.js';
import { pathInside } from '../base/paths.js';
import type { Wanted } from './mirror.js';

/** What tools keep in `node_modules` between runs. */
const CACHES = ['.cache', '.vite', '.vite-temp', '.vitest', '.tmp'];

interface Trees {
  top: string;
  userTop: string;
}

/** The place in the copy of a real path of the user's tree. Any other path stays. */
export function inCopy({ top, userTop }: Trees, path: string): string {
  const inside = pathInside(userTop, path);
  return inside === undefined ? path : join(top, inside);
}

/** What the link at `path` should say. One of the project's own may name the user's tree by its full path. */
export function redirected(trees: Trees, path: string, text: string): string {
  const target = resolve(dirname(path), text);
  const real = ifReadable(() => realpathSync.native(target)) ?? target;
  return pathInside(trees.top, target) === undefined && inCopy(trees, real) !== real ? inCopy(trees, real) : text;
}

interface PackageFile extends Wanted {
  write(): void;
}

/**
 * What a `node_modules` folder should hold, by paths from it. With `link`, each installed package is a link to
 * the user's, and only workspace packages lead into the copy.
 */
export function packageFiles(trees: Trees, folder: string, link: boolean): Map<string, PackageFile> {
  const files = new Map<string, PackageFile>();
  const source = ifExists(() => realpathSync.native(join(trees.userTop, folder)));
  const target = join(trees.top, folder);
  if (source === undefined) return files;

  const leadsTo = (from: string, to: string): string | undefined => {
    const text = readlinkSync(from);
    // This also holds where `node_modules` is a link to that of another checkout, with workspace packages of its own.
    const alike = resolve(dirname(to), text);
    if (!isAbsolute(text) && pathInside(trees.top, alike) !== undefined) return alike;
    const real = ifReadable(() => realpathSync.native(from));
    const installed = real && pathInside(source, real);
    return installed ? join(target, installed) : real && inCopy(trees, real);
  };
  const visit = (inner: string, holdsPackages: boolean) => {
    for (const entry of readdirSync(source + inner, { withFileTypes: true })) {
      if (inner === '' && CACHES.includes(entry.name)) continue;
      const path = `${inner}/${entry.name}`;
      const [from, to] = [source + path, target + path];
      const isGroup = inner === '' && /^(?:@|\.bin$)/.test(entry.name);
      const isLinked = entry.isDirectory() && link && holdsPackages && !isGroup;
      const linked = entry.isSymbolicLink() ? leadsTo(from, to) : isLinked && from;
      if (linked) files.set(path, { origin: linked, write: () => symlinkSync(linked, to, 'junction') });
      else if (entry.isDirectory()) visit(path, isGroup);
      else if (entry.isFile()) {
        const { ino, size, ctimeMs, mode } = statSync(from);
        files.set(path, { origin: `${ino} ${size} ${ctimeMs}`, write: () => copy(from, to, mode) });
      }
    }
  };
  visit('', true);
  return files;
}

/** On ext4, what `copyFile` writes goes to the disk at once, and takes several times as long to make and to delete. */
function copy(from: string, to: string, mode: number): void {
  writeFileSync(to, readFileSync(from), { mode, flag: 'wx' });
}
