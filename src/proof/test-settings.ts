// Some files hold the tests' settings beside the product's. Only the product's are taken out with a fix.
import { posix } from 'node:path';
import { parsedJson } from '../base/lenient.js';
import { type ChangedFile, textOf } from './change.js';

const KEYS = ['scripts', 'devDependencies', 'jest', 'mocha', 'vitest', 'ava', 'tap', 'babel', 'c8', 'nyc'];
const SECTION = /^(?=\[+[\w"' .:-]+\]+\s*(?:[#;].*)?$)/m;
const PYTEST = /^\[+\s*(?:tool[.:])?pytest\b|^\[tool\]\s[\s\S]*^pytest\b/m;

const isManifest = (path: string) => posix.basename(path) === 'package.json';
const mayHoldTestSettings = (path: string) =>
  isManifest(path) || /(?:^|\/)(?:pyproject\.toml|setup\.cfg|tox\.ini)$/.test(path);

/** A file's text in two: the tests' settings, and the rest. Undefined for a manifest that is no JSON object. */
function split(path: string, text: string): { tests: string[]; rest: string[] } | undefined {
  if (!isManifest(path)) {
    const sections = text
      .split(SECTION)
      .map((section) => `${section.trimEnd()}\n`)
      .filter((one) => one.trim());
    return { tests: sections.filter((one) => PYTEST.test(one)), rest: sections.filter((one) => !PYTEST.test(one)) };
  }
  const manifest = parsedJson(text.replace(/^\uFEFF/, '') || '{}');
  if (typeof manifest !== 'object' || manifest === null) return undefined;
  const members = (ofTests: boolean) =>
    Object.entries(manifest)
      .filter(([key]) => KEYS.includes(key) === ofTests)
      .map((entry) => entry.map((part) => JSON.stringify(part)).join(': '));
  return { tests: members(true), rest: members(false) };
}

/** A runner's own config is all the tests'. */
export function settingsIn(path: string, text: string): { tests: string; rest: string } {
  const { tests = [], rest = [] } = mayHoldTestSettings(path) ? (split(path, text) ?? {}) : { tests: [text] };
  return { tests: tests.join('\n'), rest: rest.join('\n') };
}

/** The change that is left when the tests' new settings are on both sides. Undefined where none is. */
export function besideTestSettings(file: ChangedFile): ChangedFile | undefined {
  const { path, before, after } = file;
  if (!mayHoldTestSettings(path)) return file;
  const [old, now] = [split(path, textOf(before)), split(path, textOf(after))];
  if (!old || !now || old.tests.join() === now.tests.join()) return file;
  if (old.rest.join() === now.rest.join()) return undefined;
  const text = isManifest(path)
    ? manifestOf([...old.rest, ...now.tests], textOf(after))
    : [...old.rest, ...now.tests].join('\n');
  return { ...file, before: { mode: before?.mode, bytes: Buffer.from(text) } };
}

/** Laid out like `model`, so that the two differ only where their values do. */
function manifestOf(members: string[], model: string): string {
  const order = Object.keys(parsedJson(model) ?? {});
  const sorted = Object.entries(JSON.parse(`{${members}}`)).sort(([a], [b]) => order.indexOf(a) - order.indexOf(b));
  return `${JSON.stringify(Object.fromEntries(sorted), null, /^[ \t]+/m.exec(model)?.[0])}\n`;
}
