// Whether a message says that it takes back one certain commit. Words such as "revert" alone announce nothing.
import { basename } from 'node:path';
import { mergeOf } from '../git/merge-messages.js';
import type { Commit } from '../git/objects.js';
import { isHosted, remotesOf } from '../git/refs.js';
import type { Repository } from '../git/repository.js';

export const TRAILER = 'Undoes-Fix';
/** Any key of that meaning will do. */
const UNDO_TRAILER =
  /^[\w-]*(?:undo|revert|retire|remove|drop|witness)[\w-]*: *([0-9a-f]{7,})\b[ \t:,(-]*(\S.*?)\)?[ \t\r]*$/gim;
const ANY_TRAILER = /^\w+(?:-\w+)+:.*/gm;

/** A sentence, a bullet or the subject after its prefix starts with the verb, or with who does it. Wishes and plans do not. */
const OPENING = String.raw`(?:^[ \t]*(?:[*-] )?|[.;] +|,? and |^(?!todo)(?:\[[^\]]*\]|[^\s:]+:) )(?:(?:this|that|it|we|I|commit|patch|change|PR|MR|also|so|now|just|partial|\w+ly)\s+)*`;
const VERB = String.raw`(?:revert(?:s|ed|ing)?|undo(?:es|ing)?|undid|roll(?:s|ed|ing)?[ -]?back|back(?:s|ed|ing)?[ -]?out|t(?:akes?|aking|ook)(?= (?:\S+ )?back\b))\b`;
const AS_NOUN = String.raw` (?:plan|support|button|script|logic|test|feature|option|command|handling|procedure|step)s?\b`;
/** The rest of the sentence, which may go on in the next lines or in a list of ids. */
const OBJECT = String.raw`(?:"[^\n]*"|[^.;\n]|\.(?=\S)|\n(?=[ \t]*(?:[^\s*-]|[*-] (?:[0-9a-f]{7,}\b|#\d))))*`;
const TAKING_BACK = new RegExp(`${OPENING}(?=${VERB}(?!${AS_NOUN})(${OBJECT}))`, 'gim');
/** "#12 is reverted". */
const TAKEN_BACK =
  /(?<!\b(?:if|when|once|until|unless) )(?<=\s|^)(\S+) (?:is|gets) (?:\w+ly )?(?:reverted|undone|rolled back|backed out|taken back)/gi;
/** What follows these is the reason or the aim, and is not taken back. */
const ASIDE =
  /\s(?:because|since|so that|in favou?r of|to|but|while|which|as|after|now that|see|keeps?|keeping|fixes|closes|refs?)\s/i;
/** A request with its project's name, as in `owner/project#12` or in its address. */
const OF_PROJECT = /\/([\w.-]+)(?:[#!]|(?:\/-)?\/(?:pull|merge_requests)\/)\d+/g;
const CONDITION = /\?|\s(?:if|once|unless|later)\b/i;
const QUOTED = /["“](.*)["”]|(?<=\s)['`‘](.*)['`’]/;

/** The reason that a trailer of this message gives for undoing the commit. */
export function reasonFor(message: string, oid: string): string | undefined {
  return [...message.matchAll(UNDO_TRAILER)].find(([, id = '']) => oid.startsWith(id.toLowerCase()))?.[2];
}

export const hasTrailer = (message: string) => message.search(UNDO_TRAILER) >= 0;

/** The parts of a message that say what it takes back. */
export function claimsIn(message: string): string[] {
  const text = message.replace(ANY_TRAILER, '');
  const { branch = '', title = '' } = mergeOf(message);
  // GitHub and GitLab name the branch of a revert after the request's number or the commit's id.
  const [, number, id] = /^revert-(?:(\d{1,6})-|([0-9a-f]{7,}))/.exec(branch) ?? [];
  const said = [...`${text}\n\n${title}`.matchAll(TAKING_BACK), ...text.matchAll(TAKEN_BACK)].map(
    ([, object = '']) => object,
  );
  return [...said, ...(number ? [`#${number}`] : id ? [id] : [])];
}

/** The same, without the requests of other projects. A fork has another owner, so the project's name decides. */
export async function ownClaims(repository: Repository, messages: string[]): Promise<string[]> {
  const claims = messages.flatMap(claimsIn);
  if (claims.every((claim) => claim.search(OF_PROJECT) < 0)) return claims;
  const ours = (await remotesOf(repository)).filter(isHosted).map((url) => basename(url.toLowerCase(), '.git'));
  const isOurs = (project: string) => ours.length === 0 || ours.includes(project.toLowerCase());
  return claims.map((claim) => claim.replace(OF_PROJECT, (whole, project) => (isOurs(project) ? whole : '')));
}

/** `landings` are the merges that brought `work` in. To take back one of those is to take back all that it brought. */
export function names(claims: string[], work: Commit, landings: Commit[]): boolean {
  const commits = [work, ...landings.filter(({ message }) => !mergeOf(message).isPull)];
  const picked = work.message.match(/(?<=cherry picked from commit )[0-9a-f]{40,}/g) ?? [];
  const oids = [...commits.map(({ oid }) => oid), ...picked];
  const merges = commits.map(({ message }) => mergeOf(message));
  const numbers = merges.flatMap(({ request }) => request?.slice(1) ?? []);
  const subjects = [...commits.map(({ subject }) => subject), ...merges.flatMap(({ title }) => title ?? [])].map(plain);
  return claims.some((claim) => {
    // What a quoted subject names is its own business, but for the number of its request.
    const quoted = QUOTED.exec(claim)?.slice(1).join('');
    const [named = ''] = claim.replace(QUOTED, / \(#\d+\)$/.exec(quoted ?? '')?.[0] ?? '').split(ASIDE, 1);
    const ids = named.match(/\b[0-9a-f]{7,}\b/gi) ?? [];
    const requests = named.match(/(?<=[#!]|\/(?:pull|merge_requests)\/|\b(?:PR|MR|request) )\d+\b/gi) ?? [];
    // A short subject must be in quotes.
    const isSubject = (one: string) =>
      quoted === undefined ? one.split(' ').length > 2 && plain(claim).includes(one) : plain(quoted) === one;
    const isNamed =
      ids.some((id) => oids.some((oid) => oid.startsWith(id.toLowerCase()))) ||
      requests.some((one) => numbers.includes(one));
    return (isNamed || subjects.some(isSubject)) && !CONDITION.test(named.replace(/\(.*\)/, ''));
  });
}

const plain = (text: string) =>
  text
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/ \(#\d+\)$|\.$/, '');
