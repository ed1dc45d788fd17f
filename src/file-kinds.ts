import { CONFIG_FILE, type Config, DEFAULT_PATHS } from './config/config.js';

export type FileKind = 'own' | 'lock' | 'generated' | 'test' | 'doc' | 'source';

const OWN_NAMES = new Set([CONFIG_FILE, ...Object.values(DEFAULT_PATHS)]);

/** The first that matches decides. */
const KINDS: [FileKind, RegExp][] = [
  ['own', /(?:^|\/)\.witness\/|\.md\.json$/],
  [
    'lock',
    /(?:\.lockb?|[.-]lock\.(?:json|ya?ml|hcl)|\.lockfile|(?:^|\/)(?:npm-shrinkwrap\.json|go\.(?:work\.)?sum|Package\.resolved))$/,
  ],
  [
    'generated',
    /(?:^|\/)(?:dist|node_modules|coverage|__generated__|generated|\.next|\.yarn)\/|^(?:build|out|target)\/|[.-](?:min|bundle|generated|gen|pb)\.\w+$|_pb2\.pyi?$|\.(?:map|tsbuildinfo|log|orig|rej|bak|old|patch|diff)$|~$/,
  ],
  [
    'test',
    /(?:^|\/)(?:tests?|spec|e2e|testdata|fixtures?|__(?:tests|mocks|fixtures|snapshots)__)\/|(?:^|[/._-])(?:tests?|spec)\.(?!md$)\w+$|(?:^|\/)(?:test_[^/]*|conftest\.py)$|[a-z]Tests?\.\w+$|\.(?:snap|test-d\.ts)$/,
  ],
  [
    'doc',
    /(?:^|\/)(?:docs?|documentation|\.changeset)\/|\.(?:mdx?|markdown|rst|adoc)$|(?<!CMakeLists|requirements[\w-]*)\.txt$|(?:^|\/)(?:README|CHANGELOG|CHANGES|NEWS|LICEN[CS]E|AUTHORS)$/,
  ],
];

/** What a file is for, going by its path. `own` lists our files where they do not have their usual names. */
export function kindOf(path: string, own: (string | undefined)[] = []): FileKind {
  if (own.includes(path) || OWN_NAMES.has(path.slice(path.lastIndexOf('/') + 1))) return 'own';
  return KINDS.find(([, pattern]) => pattern.test(path))?.[0] ?? 'source';
}

/** A report quotes markers and may have any name, so it is known by this attribute of its first element. */
export const REPORT_MARK = 'data-witness-report';

export function isReport(text: string): boolean {
  return text.slice(0, 200).includes(REPORT_MARK);
}

/** Whether it is one of our files in this repository, and not just named like one. */
export function isOwn(path: string, config: Config): boolean {
  return (
    path === CONFIG_FILE ||
    ['.witness', config.workflow.logFolder].some((folder) => path.startsWith(`${folder}/`)) ||
    Object.values(config.paths).includes(path)
  );
}
