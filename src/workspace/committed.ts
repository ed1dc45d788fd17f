// Our own files as commits hold them.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { WitnessError } from '../../ledger/errors.js';
import { JsonDocument } from '../base/json/document.js';
import { DOCUMENT_LIMIT } from '../base/limits.js';
import { short } from '../base/wording.js';
import { CONFIG_FILE, type Config, parseConfig } from '../config/config.js';
import { CommitGraph } from '../git/graph.js';
import { changesTo } from '../git/path-history.js';
import { CommitTree } from './tree.js';
import type { OwnFile, Workspace } from './workspace.js';

/** The result of reading input, or what is wrong with the input. */
export async function attempt<T>(read: () => T | Promise<T>): Promise<T | WitnessError> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof WitnessError && (error.code === 'invalid-input' || error.code === 'limit')) return error;
    throw error;
  }
}

/** Like `attempt`, where bad input counts as none. */
export async function ifValid<T>(read: () => T | Promise<T>): Promise<T | undefined> {
  const result = await attempt(read);
  return result instanceof WitnessError ? undefined : result;
}

export async function documentAt(
  workspace: Workspace,
  commit: string,
  file: OwnFile,
): Promise<JsonDocument | undefined> {
  if (!workspace.repository || file.path === undefined) return undefined;
  const bytes = await new CommitTree(workspace.repository, commit).read(file.path, DOCUMENT_LIMIT);
  return bytes && new JsonDocument(`${short(commit)}:${file.path}`, bytes);
}

/** Something of ours that is kept in one file or in several. */
export interface Stored<T> {
  name: string;
  /** A folder ends in a slash. */
  paths: string[];
  /** Undefined where the commit does not have it. */
  at(commit: string): Promise<T | undefined>;
}

export function storedDocument<T>(workspace: Workspace, file: OwnFile, parse: (from: JsonDocument) => T): Stored<T> {
  return {
    name: file.name,
    paths: file.path === undefined ? [] : [file.path],
    at: (commit) => documentAt(workspace, commit, file).then((document) => document && parse(document)),
  };
}

/** The valid versions on the first-parent line of `tip`, newest first, each with the commit that brought it. */
export async function* validVersions<T>(
  { repository }: Workspace,
  tip: string,
  stored: Stored<T>,
): AsyncGenerator<{ commit: string; value: T }> {
  if (!repository || stored.paths.length === 0) return;
  for await (const commit of changesTo(repository, await CommitGraph.of(repository, tip), stored.paths)) {
    const value = await ifValid(() => stored.at(commit));
    if (value !== undefined) yield { commit, value };
  }
}

/** A file as `commit` has it or, if it is broken there, as it last was before: a broken base must not block its repair. */
export async function lastValid<T>(workspace: Workspace, commit: string, file: Stored<T>): Promise<T | undefined> {
  const result = await attempt(() => file.at(commit));
  if (!(result instanceof WitnessError)) return result;

  for await (const version of validVersions(workspace, commit, file)) {
    workspace.note(
      `${file.name} is broken on the base, so its last valid version, from ${short(version.commit)}, is used (${result.message})`,
    );
    return version.value;
  }
  if (workspace.repository?.boundary().size) {
    throw new WitnessError(
      'no-base',
      `${file.name} is broken on the base (${result.message}), and this shallow clone has no valid version of it. Run: git fetch --unshallow`,
    );
  }
  workspace.note(`${file.name} has never been valid on the base, so it counts as absent (${result.message})`);
  return undefined;
}

/** A commit's config. An earlier version stands in for a broken one only where the working tree has repaired it. */
export async function configAt(workspace: Workspace, commit: string | undefined): Promise<Config> {
  if (commit === undefined) return parseConfig();
  const file = workspace.fileAt(CONFIG_FILE);
  const config = await attempt(async () => parseConfig(await documentAt(workspace, commit, file)));
  if (!(config instanceof WitnessError)) return config;
  parseConfig(workspace.configDocument());
  return (await lastValid(workspace, commit, storedDocument(workspace, file, parseConfig))) ?? parseConfig();
}

/** A path at which a commit's version of a file of any size can be read. Nothing is there if it has none. */
export async function spool(workspace: Workspace, commit: string, file: OwnFile): Promise<string> {
  const { repository } = workspace;
  const found =
    repository && file.path !== undefined ? await new CommitTree(repository, commit).find(file.path) : undefined;
  const path = join(workspace.scratch(), found?.blob ?? 'absent');
  if (found && !existsSync(path)) await (await found.repository.backend()).saveBlob(found.blob, path);
  return path;
}
