import { byId, groupBy } from '../base/collections.js';
import { sample } from '../base/wording.js';
import { presence } from '../match/marker/presence.js';
import { sourceOf } from '../source/source.js';
import { readIfReadable, type Tree } from '../workspace/tree.js';
import type { Workspace } from '../workspace/workspace.js';
import { entryOf, type Fix, type FixDefinition, sameTerms } from './fix.js';
import type { FixList } from './list.js';

/** What the first regen over a version 1 manifest changes in the fix list, by id. */
export interface Migration {
  /** Only the manifest had them. */
  added: string[];
  /** The list disagreed with the manifest, whose definition was the one in force. `was` is what the list said. */
  replaced: { id: string; was: FixDefinition }[];
  /** Their markers stand only in comments, so they get `comment: true`. */
  inComments: string[];
}

/** Turns version 1 definitions into ones that hold where those held, and says what the list needs to agree. */
export async function migrate(workspace: Workspace, tree: Tree, list: FixList | undefined, old: Fix[]) {
  const inComments = new Set<string>();
  const unseen: string[] = [];
  const plain = old.filter((fix) => fix.plain && !fix.comment);
  for (const [path, inFile] of groupBy(plain, (fix) => fix.file)) {
    const source = await sourceOf(path, await readIfReadable(tree, path));
    if (!source) unseen.push(path);
    for (const fix of inFile) {
      if (source && presence(fix, source).present && !presence(entryOf(fix), source).present) inComments.add(fix.id);
    }
  }
  const fixes = old.map((fix) => entryOf({ ...fix, comment: fix.comment || inComments.has(fix.id) }));

  const listed = byId(list?.entries.filter((entry) => entry.retired === undefined) ?? []);
  const migration: Migration = { added: [], replaced: [], inComments: [...inComments] };
  const changes = fixes.flatMap((fix) => {
    const entry = listed.get(fix.id);
    if (!entry) migration.added.push(fix.id);
    else if (!sameTerms({ ...entry, plain: true }, fix)) migration.replaced.push({ id: fix.id, was: entryOf(entry) });
    return entry && sameTerms(entry, fix) && entry.desc === fix.desc ? [] : fix;
  });

  if (inComments.size > 0) {
    workspace.note(
      `These markers stand only in comments and now have "comment": true; a marker of code would prove more: ${sample([...inComments])}`,
    );
  }
  if (unseen.length > 0) {
    workspace.note(
      `Markers in files that are not there (${sample(unseen, 3)}) could not be looked at. If one turns out to stand in a comment, run: witness amend <id> --comment --reason "…"`,
    );
  }
  return { fixes, changes, migration };
}
