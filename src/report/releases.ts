// Each registered fix in each release and, where a release lacks it, whether it has ever had it.
import { byId, groupBy } from '../base/collections.js';
import { earlierForms } from '../fixes/earlier-forms.js';
import type { Fix } from '../fixes/fix.js';
import { declaredBy } from '../fixes/reconcile.js';
import { readList, readManifest } from '../fixes/records.js';
import { CommitGraph } from '../git/graph.js';
import { refsOf } from '../git/refs.js';
import { isUnfixed } from '../match/decide.js';
import { CulpritSearch } from '../match/trace/culprit.js';
import type { Containment } from '../releases/answer.js';
import { containments } from '../releases/contains.js';
import { type Target, targetsOf } from '../releases/targets.js';
import { byVersion, versionIn } from '../releases/versions.js';
import type { Workspace } from '../workspace/workspace.js';
import { partOf, Unread } from './part.js';

const LATEST_TAGS = 6;

/** `past` is known where the fix is lacking in a commit. One that is 'before' it leads to HEAD, and one that is 'beside' it does not. */
export type Cell = Containment & { past?: 'lost' | 'before' | 'beside' };

/** In the `named` targets, or in the latest releases. `leftOut` says why one that was named has no column. */
export async function readReleases(workspace: Workspace, named: string[] = []) {
  const { fixes } = declaredBy(readList(workspace), readManifest(workspace));
  const leftOut: string[] = [];
  if (fixes.length === 0) return { cells: [], leftOut };
  const orNone = async <T>(read: () => Promise<T[]>) => {
    const part = await partOf(read);
    if (!(part instanceof Unread)) return part;
    leftOut.push(part.why);
    workspace.note(`The release table lacks a column: ${part.why}`);
    return [];
  };
  const found: Target[] = [];
  for (const name of named) found.push(...(await orNone(() => targetsOf(workspace, [name]))));
  const targets =
    found.length > 0 ? [...new Map(found.map((one) => [one.name, one])).values()] : await latestOf(workspace);
  const ask = async (some: Target[]) => (some.length > 0 ? (await containments(workspace, some, {})).results : []);
  const cells: Cell[] = await ask(targets.filter(({ commit }) => commit));
  // An archive may be damaged.
  for (const target of targets.filter(({ commit }) => !commit)) cells.push(...(await orNone(() => ask([target]))));
  const columns = groupBy(cells, ({ target }) => target);
  await tellPasts(workspace, fixes, targets, columns);
  return { cells: targets.flatMap(({ name }) => columns.get(name) ?? []), leftOut };
}

async function latestOf({ repository }: Workspace): Promise<Target[]> {
  const refs = repository ? await refsOf(repository) : [];
  const tags = refs.filter(({ kind, name }) => kind === 'tags' && versionIn(name) !== undefined);
  return tags.sort((a, b) => byVersion(versionIn(a.name) ?? '', versionIn(b.name) ?? '')).slice(-LATEST_TAGS);
}

/** A fix's commit settles it. A marker that has none is looked for in the release's history. */
async function tellPasts(workspace: Workspace, fixes: Fix[], targets: Target[], columns: Map<string, Cell[]>) {
  const [{ repository }, entries] = [workspace, byId(fixes)];
  const head = await repository?.head();
  if (!repository || !head || repository.boundary().size > 0) return;
  const past = await earlierForms(workspace, fixes);
  const markersOf = ({ fix: id }: Cell) =>
    [entries.get(id), ...(past.get(id) ?? []).map(({ fix }) => fix)].flatMap((fix) =>
      fix?.marker && fix.patch === undefined ? fix : [],
    );
  for (const { name, commit } of targets) {
    const lacking = columns.get(name)?.filter(({ verdict }) => isUnfixed(verdict)) ?? [];
    if (!commit || lacking.length === 0) continue;
    const never = (await repository.holds(head, commit)) ? 'before' : 'beside';
    const paths = lacking.flatMap(markersOf).map(({ file }) => file);
    const graph = await CommitGraph.of(repository, commit);
    const search = new CulpritSearch(repository, graph, paths);
    try {
      for (const cell of lacking) {
        const own = entries.get(cell.fix)?.commit;
        const known = own && (await repository.resolve(own));
        let hasHad = cell.fixedBy !== null || Boolean(known && graph.get(known));
        for (const fix of markersOf(cell)) hasHad ||= (await search.find(fix, fix.file)).kind === 'commit';
        // Without its commit, a whole fix may have been there under another id.
        if (hasHad || known || markersOf(cell).length > 0) cell.past = hasHad ? 'lost' : never;
      }
    } finally {
      await search.close();
    }
  }
}
