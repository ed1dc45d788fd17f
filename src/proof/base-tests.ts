// What a change has done to the tests, and the files that take it back.
import { posix } from 'node:path';
import { parsedJson } from '../base/lenient.js';
import { roleOf } from '../source/role.js';
import { type ChangedFile, overlayOf, textOf } from './change.js';
import type { Content, Overlay } from './overlay.js';
import type { Parts } from './parts.js';

/** The keys of a package.json that say how its tests run. */
const TEST_SETTINGS = ['scripts', 'jest', 'mocha'];
const PROSE = /\.(?:md|markdown|rst|adoc)$|(?:^|\/)[A-Z]+$/;

/** Anything else may reach a fix, from however far. */
export const isProse = (path: string) => roleOf(path) === 'doc' && PROSE.test(path);

/** `code` has the files of fixes, which stay the change's even where their paths look like a test's. */
export function testsBefore({ tests, support, fix }: Parts, code: Set<string>): Overlay {
  const ofTests = [...tests, ...support].filter(({ path }) => !code.has(path));
  const packages = fix.filter(({ path }) => posix.basename(path) === 'package.json' && !code.has(path));
  const settings = packages.map((file) => [file.path, withOldSettings(file)] as const);
  return new Map([...overlayOf(ofTests, 'before'), ...settings]);
}

function withOldSettings({ before, after }: ChangedFile): Content | null {
  const [old, now] = [before, after].map((side) => parsedJson(textOf(side)));
  if (!old || !now) return after;
  const settings = TEST_SETTINGS.map((key) => [key, Reflect.get(Object(old), key)]);
  return { bytes: Buffer.from(JSON.stringify({ ...now, ...Object.fromEntries(settings) })) };
}
