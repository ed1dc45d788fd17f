// A baseline is one JSON file in `<git dir>/witness/baselines/`. docs/formats.md lists its keys.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../ledger/canonical.js';
import { ifExists, WitnessError } from '../../ledger/errors.js';
import { replaceFile } from '../../ledger/replace.js';
import { once } from '../base/memo.js';
import { requireText } from '../base/options.js';
import { fileNameFor, shellWord } from '../base/wording.js';
import { type Config, configFromText } from '../config/config.js';
import { filesOf, type Mode, type Stored } from '../git/checkout.js';
import { refuseInsideRun } from '../workspace/current-run.js';
import { Workspace, type WorkspaceOptions } from '../workspace/workspace.js';
import { deviationFrom, isRegular } from './against-commit.js';
import { Contents, contentOfFile } from './contents.js';
import type { FileState } from './hashing.js';
import type { IgnoreSources } from './ignore-rules.js';
import { survey } from './survey.js';

export const DEFAULT_BASELINE = 'default';

interface StoredBaseline {
  v: 1;
  createdAt: string;
  /** The folder that its paths start from, from the top of the repository. */
  root: string;
  head: string | null;
  branch: string | null;
  config: string | null;
  sources: IgnoreSources;
  ignored: string[];
  /** Each path that differed from HEAD, with HEAD's version. */
  dirty: [string, Stored | null][];
  uncopied: string[];
  files: [path: string, mode: Mode, sha256: string, blob: string, target?: string][];
}

export interface Baseline extends Omit<StoredBaseline, 'v' | 'config' | 'dirty' | 'files'> {
  name: string;
  /** Of the stored file, so that a signed record can pin it. */
  digest: string;
  config: Config;
  dirty: Map<string, Stored | null>;
  readonly files: Map<string, FileState>;
}

export interface LoadedBaseline extends Baseline {
  /** The same with only these files, which spares indexing the others. */
  narrowedTo(paths: Set<string>): Baseline;
}

export interface BaselineResult {
  ok: true;
  name: string;
  head: string | null;
  createdAt: string;
  /** How many files it records. */
  files: number;
  /** The paths that differ from HEAD. */
  dirty: string[];
}

/** Records the bytes of the working tree, to tell later what has changed since. One of the same name is replaced. */
export function baseline(options: WorkspaceOptions & { name?: string } = {}): Promise<BaselineResult> {
  return Workspace.use(options, async (workspace) => {
    const name = requireText(options.name ?? DEFAULT_BASELINE, 'the name');
    if (/^(?:run|flow):/.test(name))
      throw new WitnessError('usage', 'names that start with run: or flow: belong to task runs and workflows');
    if (existsSync(pathOf(workspace, name))) refuseInsideRun(workspace, 'replace a baseline');
    const { stored } = await record(workspace, name);
    const { head, createdAt, files, dirty } = stored;
    return { ok: true, name, head, createdAt, files: files.length, dirty: dirty.map(([path]) => path) };
  });
}

export async function takeBaseline(workspace: Workspace, name: string): Promise<Baseline> {
  const { stored, text } = await record(workspace, name);
  return opened(name, stored, sha256(text));
}

async function record(workspace: Workspace, name: string): Promise<{ stored: StoredBaseline; text: string }> {
  const repository = workspace.requireRepository('a baseline');
  workspace.config();
  const found = await survey(repository);
  const committed = await filesOf(workspace.root, found.head);
  const { dirty, converted } = await deviationFrom(workspace.root, committed, found);
  const uncopied = new Set(converted.filter((path) => contentOfFile(join(workspace.root, path), 0).binary));
  const contents = new Contents(workspace);
  for (const path of [...dirty, ...converted]) {
    const state = found.files.get(path);
    if (state && isRegular(state) && !uncopied.has(path)) contents.save(path, state);
  }
  const { head, branch, sources, ignored } = found;
  const stored: StoredBaseline = {
    v: 1,
    createdAt: new Date().toISOString(),
    root: repository.prefix.join('/'),
    head,
    branch,
    config: workspace.configDocument()?.text ?? null,
    sources,
    ignored,
    dirty: dirty.sort().map((path) => [path, committed.get(path) ?? null]),
    uncopied: [...uncopied],
    files: [...found.files].map(([path, { mode, sha256, blob, target }]) =>
      target === undefined ? [path, mode, sha256, blob] : [path, mode, sha256, blob, target],
    ),
  };
  const text = JSON.stringify(stored);
  await workspace.locked(async () => replaceFile(pathOf(workspace, name), text));
  return { stored, text };
}

/** With a digest, only the baseline that has it will do. */
export function loadBaseline(workspace: Workspace, name: string, digest?: string): LoadedBaseline {
  const { prefix, location } = workspace.requireRepository('a baseline');
  const path = pathOf(workspace, name);
  const bytes = ifExists(() => readFileSync(path));
  if (!bytes) {
    const remedy = name.includes(':')
      ? ''
      : ` Take it first: witness baseline${name === DEFAULT_BASELINE ? '' : ` ${shellWord(name)}`}`;
    throw new WitnessError('not-found', `this worktree has no baseline named "${name}".${remedy}`);
  }
  try {
    const stored: StoredBaseline = JSON.parse(bytes.toString());
    const loaded = stored.v === 1 ? opened(name, stored, sha256(bytes)) : undefined;
    if (loaded && loaded.root !== prefix.join('/')) {
      const root = shellWord(join(location.top, loaded.root));
      throw new WitnessError('usage', `the baseline "${name}" is of another folder. Pass --root ${root}`);
    }
    if (loaded && (digest === undefined || digest === loaded.digest)) return loaded;
  } catch (error) {
    if (error instanceof WitnessError) throw error;
  }
  throw new WitnessError(
    'invalid-input',
    `${path} has been edited, or is from a later git-witness, so nothing can be measured against it`,
  );
}

function opened(name: string, { v: _, files: all, ...stored }: StoredBaseline, digest: string): LoadedBaseline {
  const rest = { ...stored, name, digest, config: configFromText(stored.config), dirty: new Map(stored.dirty) };
  const having = (rows: StoredBaseline['files']): LoadedBaseline => {
    const files = once(
      () => new Map(rows.map(([path, mode, sha256, blob, target]) => [path, { mode, sha256, blob, target }])),
    );
    return {
      ...rest,
      get files() {
        return files();
      },
      narrowedTo: (paths) => having(rows.filter((row) => paths.has(row[0]))),
    };
  };
  return having(all);
}

function pathOf(workspace: Workspace, name: string): string {
  return join(workspace.localState, 'baselines', `${fileNameFor(name)}.json`);
}
