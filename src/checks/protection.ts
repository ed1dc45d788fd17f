// What a run must leave alone, because the verdict on it depends on that.
import { join, relative, resolve } from 'node:path';
import { isRegular } from '../changes/against-commit.js';
import type { Version } from '../changes/contents.js';
import { stateOf } from '../changes/hashing.js';
import type { Step } from '../changes/steps.js';
import { CONFIG_FILE, type Config } from '../config/config.js';
import { literalPattern, matcher } from '../config/patterns.js';
import { settingsOf } from '../git/checkout.js';
import { entriesUnder } from '../workspace/entries.js';
import { isOwn, ownPathsOf } from '../workspace/file-kinds.js';
import type { Workspace } from '../workspace/workspace.js';
import { changedScripts, runsScripts } from './package-scripts.js';

export function protectionOf(config: Config) {
  const own = [CONFIG_FILE, ...ownPathsOf(config.paths)].map(literalPattern);
  // These can swap the shell that runs a package's scripts.
  const ofPackages = config.commands.some(runsScripts) ? ['/.npmrc', '/.yarnrc', '/.yarnrc.yml'] : [];
  // In sets of their own, so that a `!` in one cannot lift another's protection.
  const patternSets = [
    [...own, '/.witness/', '/.kiro/', ...ofPackages],
    config.protectedPaths,
    ...config.commands.map(({ inputs }) => inputs),
  ];
  const matchers = patternSets.map((patterns) => matcher(patterns));
  const covers = (path: string) => isOwn(path, config) || matchers.some((matches) => matches(path));

  /** Whether a folder, with its slash, is protected, or a pattern leads into it. */
  const mayHold = (folder: string) =>
    covers(folder) || patternSets.flat().some((pattern) => pattern.replace(/^\.?\//, '').startsWith(folder));

  /** The protected paths that steps have changed or moved a file out of, and the scripts that they have changed. */
  async function breaches({ tree }: Workspace, steps: Step[]): Promise<string[]> {
    // A submodule or a symlink is one entry that can stand for a whole folder.
    const isBreach = (version: Version) => covers(version.path) || (!isRegular(version) && mayHold(`${version.path}/`));
    const versions = steps.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
    return [
      ...new Set(versions.filter(isBreach).map(({ path }) => path)),
      ...(await changedScripts(tree, config.commands, steps)),
    ];
  }

  /** A hash of each protected file that a survey passes over: Git's own hooks and config, and those among `ignored`. */
  async function unsurveyed(workspace: Workspace, ignored: string[]): Promise<[path: string, hash: string][]> {
    const { gitDir, commonDir, top } = workspace.requireRepository('a run').location;
    const { hooksPath } = await settingsOf(workspace.root);
    const fromRoot = (absolute: string) => relative(workspace.root, absolute).replaceAll('\\', '/');
    const ofGit = [
      ...['config', 'hooks', 'info/attributes'].map((name) => join(commonDir, name)),
      join(gitDir, 'config.worktree'),
      // Inside the tree, the survey sees them too.
      ...(hooksPath ? [resolve(top, hooksPath)] : []),
    ].flatMap(filesAt);
    const hidden = ignored
      .filter((path) => covers(path) || (path.endsWith('/') && mayHold(path)))
      .flatMap((path) => filesAt(join(workspace.root, path)))
      .filter((absolute) => covers(fromRoot(absolute)));
    return [...ofGit, ...hidden].flatMap((absolute): [string, string][] => {
      const state = stateOf(absolute, 'sha1');
      return state ? [[fromRoot(absolute), `${state.mode} ${state.sha256}`]] : [];
    });
  }

  return { covers, breaches, unsurveyed };
}

/** A path and all that is under it. A symlink in there may lead back to the work, as in a workspace's node_modules. */
function filesAt(path: string): string[] {
  return [path, ...entriesUnder(path).map((entry) => join(path, entry.path))];
}

export function differingEntries(before: [string, string][], after: [string, string][]): string[] {
  const [then, now] = [new Map(before), new Map(after)];
  return [...new Set([...then.keys(), ...now.keys()])].filter((path) => then.get(path) !== now.get(path));
}
