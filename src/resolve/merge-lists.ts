import { byId } from '../base/collections.js';
import { type ArrayChanges, JsonEditor } from '../base/json/edit.js';
import { type ListFile, meaningOf } from '../fixes/list.js';
import { placed } from '../fixes/list-edit.js';
import { markedSplit } from '../fixes/split.js';

type Item = { id: string; meaning: string; retired: boolean };

export function inConflict(ours: string, theirs: string, labels = ['ours', 'theirs']): string {
  return `<<<<<<< ${labels[0]}\n${ours}\n=======\n${theirs}\n>>>>>>> ${labels[1]}\n`;
}

function itemsOf(list: ListFile | undefined) {
  const texts = list ? new JsonEditor(list.document).items(list.path) : [];
  const items = (list?.entries ?? []).map((entry, index) => {
    const meaning = meaningOf(list?.items[index], entry);
    return {
      id: entry.id,
      index,
      meaning,
      retired: entry.retired !== undefined,
      text: '',
      comments: '',
      ...texts[index],
    };
  });
  return byId(items);
}

/**
 * Merges by id, into our side's text. A fix that one side lacks stays, unless it had been retired: no merge drops one.
 * The `conflicts` are the ids that the sides have changed in different ways. Each stands between conflict markers.
 * A commit that is `picked` brings only the fixes that it adds or changes, since ours never had its branch's others.
 */
export function mergeLists(base: ListFile | undefined, ours: ListFile, theirs: ListFile | undefined, picked: boolean) {
  const [before, mine, other] = [itemsOf(base), itemsOf(ours), itemsOf(theirs)];
  const isAsBefore = ({ id, meaning }: Item) => before.get(id)?.meaning === meaning;
  const tidiedAway = (item: Item) => item.retired && isAsBefore(item);
  const replace: NonNullable<ArrayChanges['replace']> = [];
  const conflicts: string[] = [];

  for (const [id, item] of mine) {
    const [was, theirItem] = [before.get(id)?.meaning, other.get(id)];
    if (!theirItem && tidiedAway(item)) replace.push({ index: item.index });
    if (!theirItem || theirItem.meaning === item.meaning || theirItem.meaning === was) continue;
    if (item.meaning !== was) conflicts.push(id);
    const text = item.meaning === was ? theirItem.text : `\n${inConflict(item.text, theirItem.text)}`;
    replace.push({ index: item.index, text });
  }
  const newcomers = [...other.values()]
    .filter((item) => !mine.has(item.id) && !tidiedAway(item) && !(picked && isAsBefore(item)))
    .map(({ id, comments, text }) => ({ id, text: comments + text }));
  const insert = placed(ours, newcomers);
  const into = theirs?.split && !base?.split ? markedSplit(ours) : ours;
  const text = new JsonEditor(into.document).changeArray(into.path, { insert, replace }).text;
  // Git and editors know conflict markers only at the start of a line.
  return {
    text: text.replace(/^(?:[ \t]*\r?\n(?=[ \t]*<{7}))?[ \t]*(?=<{7} ours|={7}\r?$|>{7} theirs)/gm, ''),
    conflicts,
  };
}
