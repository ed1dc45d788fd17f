// Whether a message says that it takes back one certain commit. Words such as "revert" alone announce nothing.
import { mergeOf } from '../git/merge-messages.js';
import type { Commit } from '../git/objects.js';

export const TRAILER = 'Undoes-Fix';
/** Any key of that meaning will do. */
const UNDO_TRAILER =
  /^[\w-]*(?:undo|revert|retire|remove|drop|witness)[\w-]*: *([0-9a-f]{7,})\b[ \t:,(-]*(\S.*?)\)?[ \t\r]*$/gim;
const ANY_TRAILER = /^\w+(?:-\w+)+:.*/gm;
/** A verb that is not denied, and the rest of its sentence, which may go on in the next lines. */
const TAKING_BACK =
  /(?<!(?:\bnot|n't|\bnever|\bwithout|\bno|\binstead of|\brather than) (?:to )?(?:\w+ly )?)\b(?:revert\w*|undo(?:es|ing|ne)?|undid|roll(?:s|ed|ing)?[ -]?back|back(?:s|ed|ing)?[ -]?out|t(?:akes?|aking|aken|ook) back)\b(?! plan\b)(?:"[^\n]*"|[^.;\n]|\.(?=\S)|\n(?=[ \t]*(?:[^\s*-]|[*-] (?:[0-9a-f]{7,}\b|#\d))))*/gi;
/** "#12 is reverted". */
const TAKEN_BACK = /\S+(?= (?:is|are|gets?|was) (?:\w+ly )?(?:reverted|undone|rolled back|backed out|taken back))/gi;
/** What follows these is the reason or the aim, and is not taken back. */
const ASIDE =
  /\s(?:because|since|so that|in favou?r of|to|but|while|which|as|after|now that|see|keeps?|keeping|fixes|closes|refs?)\s(?=(?:[^"]*"[^"]*")*[^"]*$)/i;

/** The reason that a trailer of this message gives for undoing the commit. */
export function reasonFor(message: string, oid: string): string | undefined {
  return [...message.matchAll(UNDO_TRAILER)].find(([, id = '']) => oid.startsWith(id.toLowerCase()))?.[2];
}

export const hasTrailer = (message: string) => message.search(UNDO_TRAILER) >= 0;

/** The parts of a message that say what it takes back. */
export function claimsIn(message: string): string[] {
  const text = message.replace(ANY_TRAILER, '');
  // GitHub and GitLab name the branch of a revert after the request's number or the commit's id.
  const [, number, id] = /^revert-(?:(\d{1,6})-|([0-9a-f]{7,}))/.exec(mergeOf(message).branch ?? '') ?? [];
  return [
    ...(text.match(TAKING_BACK) ?? []),
    ...(text.match(TAKEN_BACK) ?? []),
    ...(number ? [`#${number}`] : id ? [id] : []),
  ];
}

/** `landings` are the merges that brought `work` in. To take back one of those is to take back all that it brought. */
export function names(claims: string[], work: Commit, landings: Commit[]): boolean {
  const commits = [work, ...landings.filter(({ message }) => !mergeOf(message).isPull)];
  const picked = work.message.match(/(?<=cherry picked from commit )[0-9a-f]{40,}/g) ?? [];
  const oids = [...commits.map(({ oid }) => oid), ...picked];
  const merges = commits.map(({ message }) => mergeOf(message));
  const numbers = merges.flatMap(({ request }) => request?.slice(1) ?? []);
  const subjects = [...commits.map(({ subject }) => subject), ...merges.flatMap(({ title }) => title ?? [])];
  return claims.some((claim) => {
    const [named = ''] = claim.split(ASIDE, 1);
    const ids = named.match(/\b[0-9a-f]{7,}\b/gi) ?? [];
    const requests = named.match(/(?<=[#!]|\/(?:pull|merge_requests)\/|\b(?:PR|MR|request) )\d+\b/gi) ?? [];
    return (
      ids.some((id) => oids.some((oid) => oid.startsWith(id.toLowerCase()))) ||
      requests.some((one) => numbers.includes(one)) ||
      subjects.some((subject) => isQuoted(subject, claim))
    );
  });
}

/** A short subject must be in quotes. */
function isQuoted(subject: string, claim: string): boolean {
  const plain = (text: string) => text.toLowerCase().replace(/\s+/g, ' ');
  const [own, said] = [plain(subject.replace(/ \(#\d+\)$|\.$/, '')), plain(claim)];
  const at = own === '' ? -1 : said.indexOf(own);
  const isWhole = /^(?:\.| \(#\d+\))?(?:["'`”’]|$| \(|,)/.test(said.slice(at + own.length));
  return at > 0 && (/["'`“‘]/.test(said[at - 1] ?? '') ? isWhole : own.split(' ').length > 2);
}
