// Finds the files of a change that serve only its tests, though their paths look like source.
import { join, posix } from 'node:path';
import { literally } from '../base/text.js';
import { pathsMatching } from '../git/checkout.js';
import type { Repository } from '../git/repository.js';
import { languageOf } from '../source/languages.js';
import { isData, isText, roleOf } from '../source/role.js';
import { type ChangedFile, changesOnlyComments, textOf } from './change.js';
import { contentOnDisk, filesFrom } from './overlay.js';
import { type Parts, servesTests } from './parts.js';
import { settingsIn } from './test-settings.js';

const CODE = /\.(?:[cm]?[jt]sx?|py|go)$/;
const NAMED =
  /(?:^|[/._-])(?:helper|mock|fake|stub|fixture|harness|testing|test[-_]?(?:util|helper|kit|setup|env))s?[/._-]|[a-z](?:Helper|Mock|Fake|Stub|Fixture)s?\.|(?:^|\/)(?:mock|fake|stub)[A-Z]|[a-z]test\/[^/]*\.go$/;
const USES_TEST_LIBRARY =
  /(?:\bfrom|\brequire\(|\bimport\(?)\s*['"](?:node:test|vitest|@jest\/globals|chai|sinon|nock|msw|supertest|@testing-library\/.*)['"]|^(?:import|from) (?:pytest|unittest|mock)\b|^\s*(?:import )?"testing"$|\bjest\.(?:fn|mock|spyOn)\(/m;
const SETTINGS = [
  ...['package.json', 'pyproject.toml', 'setup.cfg', 'tox.ini', 'pytest.ini'],
  ...['jest.config', 'vitest.config', 'vite.config', '.mocharc'].flatMap((name) =>
    ['js', 'cjs', 'mjs', 'ts', 'mts', 'json', 'yml', 'yaml'].map((ending) => `${name}.${ending}`),
  ),
];
/** The settings and flags that load a file before the tests. */
const PRELOAD =
  /(?:setupFiles\w*|globalSetup|testEnvironment|"require"|\brequire(?=:))["']?\s*:\s*(?:\[[^\]]*|\S+)|(?:--require|--import|-r|-p)[= ]\S+/g;

const EXPECTATION = /(?:^|[/._-])(?:expected|expect|want|golden|snapshot|baseline|output|out)s?[/._-]/i;

/** The same parts, with what only serves the tests among their support. */
export async function withAids(repository: Repository, commit: string | undefined, parts: Parts): Promise<Parts> {
  const aids = [
    ...(await helpersAmong(repository, commit, parts.fix)),
    ...(await dataAmong(repository, commit, parts)),
  ];
  return { ...parts, fix: parts.fix.filter((file) => !aids.includes(file)), support: [...parts.support, ...aids] };
}

/** Data that the change's tests name and no code does. A test would fail for want of it, whatever the code did. */
async function dataAmong(repository: Repository, commit: string | undefined, { fix, tests, support }: Parts) {
  const isProgram = ({ path }: ChangedFile) => !isData(path) && !isText(path) && languageOf(path, '')?.grammar;
  const ofTests = [...tests, ...support].map(({ after }) => textOf(after)).join('\n');
  const isNamed = (path: string) =>
    ofTests.includes(posix.basename(path)) || (EXPECTATION.test(path) && ofTests.includes(posix.parse(path).name));
  const named = fix.filter((file) => file.after && !isProgram(file) && isNamed(file.path));
  if (named.length === 0) return [];
  const programs = fix.filter(isProgram);
  const isHollow = programs.length > 0 && (await Promise.all(programs.map(changesOnlyComments))).every(Boolean);
  const data = [];
  for (const file of named) {
    // Data of the product's own may be the fix, and be loaded by a name that is put together.
    if (!isHollow && !EXPECTATION.test(file.path) && (file.before || programs.length === 0)) continue;
    const users = await pathsMatching(repository.root, commit, extended(posix.basename(file.path)));
    if (users.every((path) => path === file.path || roleOf(path) === 'doc' || servesTests(path))) data.push(file);
  }
  return data;
}

/** A helper looks like one or is preloaded by the runner, and nothing but the tests refers to it. */
async function helpersAmong(repository: Repository, commit: string | undefined, fix: ChangedFile[]) {
  const code = fix.filter(({ path }) => CODE.test(path));
  if (code.length === 0) return [];
  const settings = await settingsAbove(repository, commit, code);
  const preloads = settings.flatMap(({ tests }) => preloadsIn(tests));
  const isPreloaded = (path: string) => preloads.some((one) => `/${path.replace(CODE, '')}`.endsWith(`/${one}`));
  const product = settings.map(({ rest }) => rest).join('\n');
  const isInProduct = (path: string) => new RegExp(`(?<![\\w-])${literally(nameOf(path))}(?![\\w-])`).test(product);
  const suspects = code.filter(
    ({ path, before, after }) =>
      (NAMED.test(path) || USES_TEST_LIBRARY.test(textOf(after ?? before)) || isPreloaded(path)) &&
      nameOf(path) !== '.' &&
      !isInProduct(path),
  );
  const aids = [];
  for (const file of suspects) {
    const users = await pathsMatching(repository.root, commit, referenceTo(file.path));
    const isProduct = (path: string) =>
      path !== file.path && CODE.test(path) && roleOf(path) !== 'doc' && !servesTests(path);
    if (!users.some(isProduct)) aids.push(file);
  }
  return aids;
}

/** As paths without their endings. pytest takes a module's dotted name. */
function preloadsIn(settings: string): string[] {
  const words = (settings.match(PRELOAD) ?? []).flatMap((found) => found.match(/[\w./-]+/g)?.slice(1) ?? []);
  const paths = words.map((word) => word.replace(CODE, '').replace(/^[./]+/, ''));
  return [...paths, ...paths.map((path) => path.replaceAll('.', '/'))];
}

/** By which other code imports it. */
function nameOf(path: string): string {
  const { dir, name, ext } = posix.parse(path);
  return ext === '.go' || name === 'index' || name === '__init__' ? posix.basename(dir) || '.' : name;
}

/** As an extended regular expression of POSIX. */
const extended = (text: string) => text.replace(/[\\^$.*+?()[{|]/g, '\\$&');

/** An import, a line of a list of imports, or another file of a Go package. */
function referenceTo(path: string): string {
  const name = extended(nameOf(path));
  const edge = '[^[:alnum:]_-]';
  return `(import|require|from|package)(.*${edge})?${name}(${edge}|$)|/${name}(\\.[a-z]+)?["']|^[[:space:]]*${name},?$`;
}

/** Of the manifests and runners' configs in the folders above these files. */
async function settingsAbove(repository: Repository, commit: string | undefined, files: ChangedFile[]) {
  const folders = new Set(
    files.flatMap(({ path }) => path.split('/').map((_, at, names) => names.slice(0, at).join('/'))),
  );
  const paths = [...folders].flatMap((folder) => SETTINGS.map((name) => posix.join(folder, name)));
  const contents = commit
    ? await filesFrom(repository, commit, paths)
    : new Map(paths.map((path) => [path, contentOnDisk(join(repository.root, path))]));
  return [...contents].flatMap(([path, content]) => (content ? settingsIn(path, textOf(content)) : []));
}
