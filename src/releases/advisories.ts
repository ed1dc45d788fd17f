// Which of many OSV records are about this repository, and which of its commits they name.
import { basename } from 'node:path';
import { groupBy } from '../base/collections.js';
import { parsedJson } from '../base/lenient.js';
import { DOCUMENT_LIMIT } from '../base/limits.js';
import { once } from '../base/memo.js';
import { counted, sample } from '../base/wording.js';
import { mergeOf } from '../git/merge-messages.js';
import { messages } from '../git/patches.js';
import { runGit } from '../git/process.js';
import { remotesOf } from '../git/refs.js';
import type { Repository } from '../git/repository.js';
import { readFile } from '../workspace/files.js';
import type { Workspace } from '../workspace/workspace.js';
import { type OsvRecord, type Pointer, parseRecords } from './osv-record.js';

export interface Advisory extends Pick<OsvRecord, 'id' | 'aliases' | 'summary' | 'introduced'> {
  url: string | undefined;
  commits: string[];
  /** The fixes that it names and that this clone does not have. */
  lacking: string[];
}

/** `isNamed` is set for a file that was typed, and is not just in a folder. */
export type RecordFile = { path: string; name: string; isNamed: boolean };

/** As in `curl/curl`, whatever the host, the protocol and a Go module's version. */
const slugOf = (url: string) =>
  url
    .toLowerCase()
    .replace(/(?:\.git)?(?:\/v\d+)?\/*$/, '')
    .split(/[/:]/)
    .slice(-2)
    .join('/');

export async function advisoriesIn(workspace: Workspace, files: RecordFile[]): Promise<Advisory[]> {
  const repository = workspace.requireRepository('an advisory, which names its fix by a commit,');
  const clone = await cloneOf(repository);
  const slugs = new Set((await remotesOf(repository)).map(slugOf));
  const [records, unread] = [new Map<RecordFile, OsvRecord[]>(), new Set(files)];
  const left = { others: 0, withdrawn: 0, strays: [] as string[] };
  // Parsing thousands takes seconds, and most have neither one of our commits nor our name.
  const parseWhere = async (mayBeOurs: (text: string) => boolean) => {
    for (const file of unread) {
      const bytes = readFile(file.path, file.name, { ...DOCUMENT_LIMIT, of: 'an advisory' }) ?? Buffer.alloc(0);
      const text = bytes.toString('latin1').toLowerCase();
      // One that is cut off, or in UTF-16, may not show whose it is. The parser will say what is wrong.
      const isOdd = text.includes('\0') || (/\.json$/i.test(file.name) && parsedJson(text) === undefined);
      if (!file.isNamed && !isOdd && !mayBeOurs(text)) continue;
      records.set(file, await parseRecords(file.name, bytes, file.isNamed));
      if (records.get(file)?.length === 0) left.strays.push(file.name);
      unread.delete(file);
    }
  };
  await parseWhere((text) => text.match(/\b[0-9a-f]{7,64}\b/g)?.some(clone.commitOf) === true);
  // A clone of a mirror has other addresses, and a record that names one of its commits has the right one.
  for (const { fixes } of [...records.values()].flat())
    for (const { url, commit = '' } of fixes) if (commit.length > 11 && clone.commitOf(commit)) slugs.add(slugOf(url));
  const folder = slugs.size === 0 ? basename(repository.location.top).toLowerCase() : undefined;
  const isOurs = (url: string) => slugs.has(slugOf(url)) || basename(slugOf(url)) === folder;
  await parseWhere((text) => [...slugs, ...(folder ? [folder] : [])].some((slug) => text.includes(slug)));

  const advisories = new Map<string, Advisory>();
  left.others = unread.size;
  for (const [file, record] of files.flatMap((one) => records.get(one)?.map((own) => [one, own] as const) ?? [])) {
    const [commits, lacking] = [new Set<string>(), [] as Pointer[]];
    for (const fix of record.fixes) {
      const own = fix.request ? isOurs(fix.url) && (await clone.landingOf(fix.request)) : await clone.resolve(fix);
      if (own) commits.add(own);
      else if (isOurs(fix.url) || (file.isNamed && slugs.size === 0)) lacking.push(fix);
    }
    if (commits.size + lacking.length === 0 && !record.homes.some(isOurs)) left.others++;
    else if (record.isWithdrawn) left.withdrawn++;
    else
      advisories.set(record.id, {
        ...record,
        url: record.homes.find((url) => url.includes('://') && isOurs(url)),
        commits: [...commits],
        // The commits of a pull request are often gone, while what has landed of it is named too.
        lacking: lacking.flatMap(({ commit, request }) => commit ?? (commits.size > 0 ? [] : `#${request}`)),
        introduced: record.introduced.flatMap((id) => clone.commitOf(id) ?? []),
      });
  }
  if (left.others > 0) workspace.note(`Passed over: ${counted(left.others, 'record')} of other repositories.`);
  if (left.withdrawn > 0) workspace.note(`Passed over: ${counted(left.withdrawn, 'withdrawn record')}.`);
  if (left.strays.length > 0)
    workspace.note(
      `Passed over: ${counted(left.strays.length, 'file')} in another format than OSV (${sample(left.strays, 3)}).`,
    );
  return [...advisories.values()];
}

async function cloneOf(repository: Repository) {
  const all = (await runGit(repository.root, ['rev-list', '--all'])).match(/\w+/g) ?? [];
  const byStart = groupBy(all, (oid) => oid.slice(0, 7));
  const commitOf = (id: string) =>
    byStart.get(id.slice(0, 7).toLowerCase())?.find((oid) => oid.startsWith(id.toLowerCase()));
  const landings = once(async () => {
    const found = new Map<string | undefined, string>();
    for await (const run of messages(repository, (await repository.head()) ?? [], [], ['--first-parent']))
      for (const { oid, message } of run) found.set(mergeOf(message).request?.slice(1), oid);
    return found;
  });
  return {
    commitOf,
    /** One that was fetched by its id is on no branch. Asked for any other, a partial clone would go to the network. */
    resolve: async ({ commit = '' }: Pointer) =>
      commitOf(commit) ?? (commit.length < 40 || repository.isPartial() ? undefined : await repository.resolve(commit)),
    landingOf: async (request: string) => (await landings()).get(request),
  };
}
