export type Role = 'lock' | 'generated' | 'test' | 'doc' | 'source';

/** What no person writes. The role `generated` also goes by names that some projects give to their own source. */
const BUILT =
  /(?:^|(?<!\bsrc)\/)dist\/|(?:^|\/)(?:node_modules|__generated__|\.next|\.yarn)\/|[.-](?:min|bundle|generated|gen|pb)\.\w+$|_pb2\.pyi?$|\.(?:(?:[cm]?[jt]s|css)\.map|tsbuildinfo)$/;
const LIKELY_BUILT =
  /(?:^|\/)(?:coverage|generated)\/|^(?:build|out|target)\/|\.(?:map|log|orig|rej|bak|old|patch|diff)$|~$/;
const PROSE =
  /\.(?:mdx?|markdown|rst|adoc)$|(?<!CMakeLists|requirements[\w-]*)\.txt$|(?:^|\/)(?:README|CHANGELOG|Change[Ll]og|CHANGES|NEWS|RELEASE.?NOTES|LICEN[CS]E|AUTHORS|CONTRIBUTING)$/;
const DOC_FOLDER =
  /(?:^|\/)(?:docs?|documentation|\.changeset|CHANGES|change(?:log|s)\.d|newsfragments|releasenotes)\//;

/** The first that matches decides. */
const ROLES: [Role, RegExp][] = [
  [
    'lock',
    /(?:\.lockb?|[.-]lock\.(?:json|ya?ml|hcl)|\.lockfile|(?:^|\/)(?:npm-shrinkwrap\.json|go\.(?:work\.)?sum|Package\.resolved))$/,
  ],
  ['generated', BUILT],
  ['generated', LIKELY_BUILT],
  [
    'test',
    /(?:^|\/)(?:tests?|spec|e2e|testdata|fixtures?|__(?:tests|mocks|fixtures|snapshots)__)\/|(?:^|[/._-])(?:tests?|spec)\.(?!md$)\w+$|(?:^|\/)(?:test_[^/]*|conftest\.py)$|[a-z]Tests?\.\w+$|\.(?:snap|test-d\.ts)$/,
  ],
  ['doc', DOC_FOLDER],
  ['doc', PROSE],
];

/** What a file is for, going by its path. */
export function roleOf(path: string): Role {
  return ROLES.find(([, pattern]) => pattern.test(path))?.[0] ?? 'source';
}

export const isMachineMade = (path: string) => BUILT.test(path) || roleOf(path) === 'lock';
const NEWS_FOLDER = /(?:^|\/)(?:\.changesets?|\.changes|change(?:log|s)\.d|CHANGES|newsfragments)\//;

/** A note that a release gathers into the changelog, and deletes: prose, or such as `212.bugfix`. Its folder may hold code too. */
export const isNewsFragment = (path: string) =>
  NEWS_FOLDER.test(path) && (isText(path) || /\/(?:\d+\.[a-z]{3,}|changes\.json)$/.test(path));
export const isText = (path: string) => PROSE.test(path);

/** Whether a file holds settings or data rather than code. */
export function isData(path: string): boolean {
  return /\.(?:json[c5l]?|ya?ml|toml|ini|cfg|xml|[ct]sv)$|(?:^|\/)(?:\.[^/.]+|go\.mod|requirements[\w-]*\.txt)$/.test(
    path,
  );
}

/** Whether a source file is no part of what a project ships: an example, a benchmark, an image or a tool's settings. */
export function isAccessory(path: string): boolean {
  return /(?:^|\/)(?:examples?|samples?|demos?|bench(?:es|marks?)?)\/|(?:^|\/)\.[^/]|\.svg$/.test(path);
}

const PARKED = 'old|orig|original|bak|backup|copy|saved?|prev|previous|disabled|unused|obsolete|archived?|attic|trash';
const PARKED_NAME = new RegExp(
  `(?:[ ._-]+\\(?(?:${PARKED})[ _-]?\\d*\\)?| \\(?\\d+\\)?)(?=\\.|$)|^(?:copy of |(?:${PARKED})[._-])`,
  'gi',
);
const PARKED_FOLDER = new RegExp(
  `^[._]*(?:${PARKED}|te?mp)s?(?:[ ._-]?\\d[\\d-]*)?$|[._-](?:old|orig|bak|backup)$`,
  'i',
);

/** Whether `path` is a name under which people keep a copy of `original`: `a.old.js`, `a copy.js`, `backup/a.js`. */
export function isParkedCopy(original: string, path: string): boolean {
  const [from, to] = [original.split('/'), path.split('/')];
  const [was = '', name = ''] = [from.pop(), to.pop()];
  if (name !== was) return name.replace(PARKED_NAME, '') === was;
  return to.some((folder) => PARKED_FOLDER.test(folder) && !from.includes(folder));
}
