// The files that can bear out what a spec says. Prose cannot, or a spec and its copy would vouch for each other.
import { posix } from 'node:path';
import { groupBy } from '../../base/collections.js';
import { visibleFiles } from '../../git/visible-files.js';
import type { Workspace } from '../../workspace/workspace.js';

export const MARKDOWN = /\.(?:md|markdown|mdx|mdown|mkd)$/i;
const PROSE =
  /\.(?:rst|adoc|asciidoc|org|tex|pdf|docx?|mdc)$|(?<!CMakeLists|requirements[\w-]{0,40})\.te?xt$|(?:^|\/)(?:README|CHANGELOG|CHANGES|NEWS|NOTES|TODO)$/i;

/** `paths` are all files but ours. `code` has the sources, tests and configuration, and none of `specs`. */
export async function codebaseOf(workspace: Workspace, specs: string[] = []) {
  const visible = await visibleFiles(workspace.root, workspace.repository);
  const paths = visible.filter((path) => !/(?:^|\/)\.witness\//.test(path));
  const named = new Set(specs);
  const isProse = (path: string) => MARKDOWN.test(path) || PROSE.test(path) || named.has(path);
  return { paths, code: paths.filter((path) => /^(?:source|test)$/.test(workspace.kindOf(path)) && !isProse(path)) };
}

/** Finds paths by their last parts, as people and test reports shorten them. */
export function byEnding(paths: string[]): (ending: string) => string[] {
  const all = new Set(paths);
  const named = groupBy(paths, (path) => posix.basename(path));
  return (ending) =>
    all.has(ending)
      ? [ending]
      : (named.get(posix.basename(ending)) ?? []).filter((path) => path.endsWith(`/${ending}`));
}
