// What an OSV record says of a fix: https://ossf.github.io/osv-schema/
import * as v from 'valibot';
import { messageOf, WitnessError } from '../../ledger/errors.js';
import { JsonDocument } from '../base/json/document.js';
import { utf8Text } from '../base/text.js';

const list = <S extends v.GenericSchema>(item: S) => v.nullish(v.array(item), []);
const Event = v.object({ introduced: v.optional(v.string()), fixed: v.optional(v.string()) });
const Range = v.object({ type: v.string(), repo: v.optional(v.string()), events: list(Event) });
const Schema = v.object({
  id: v.pipe(v.string(), v.nonEmpty()),
  aliases: list(v.string()),
  summary: v.nullish(v.string(), ''),
  withdrawn: v.nullish(v.string()),
  affected: list(v.object({ package: v.nullish(v.object({ name: v.nullish(v.string()) })), ranges: list(Range) })),
  references: list(v.object({ type: v.string(), url: v.string() })),
});

/** The pages of a commit and of a pull request on GitHub, GitLab, Gitea, Bitbucket, Gitiles, cgit and gitweb. */
const COMMIT_PAGE =
  /^(.*?)(?:\/pull\/\d+)?(?:(?:\/-)?\/commits?\/|\/\+\/|\/(?:commit|patch)\/?\?(?:.*&)?id=|;a=commit(?:diff)?;h=|\/c\/)([0-9a-f]{7,64})\b/i;
const REQUEST_PAGE = /^(.*?)\/(?:pulls?|(?:-\/)?merge_requests|pull-requests)\/(\d+)\b/;

/** A commit or a pull request of the repository at `url`. */
export type Pointer = { url: string; commit?: string; request?: string };

export interface OsvRecord {
  id: string;
  aliases: string[];
  summary: string;
  isWithdrawn: boolean;
  /** Every address and package name that may be that of its repository. */
  homes: string[];
  fixes: Pointer[];
  introduced: string[];
}

/** A file has one record, a list of them, or the `vulns` that the API gives. A document of another kind has none, unless it `mustHave`. */
export async function parseRecords(name: string, bytes: Buffer, mustHave: boolean): Promise<OsvRecord[]> {
  const values = /\.json$/i.test(name) ? [new JsonDocument(name, bytes).value] : await parseYaml(name, bytes);
  return values
    .flatMap((value) => Object(value).vulns ?? value)
    .flatMap((value) => recordOf(name, value, mustHave) ?? []);
}

function recordOf(name: string, value: unknown, mustBe: boolean): OsvRecord | undefined {
  const { success, output, issues } = v.safeParse(Schema, value, { abortEarly: true });
  if (!success && !mustBe && !('modified' in Object(value))) return undefined;
  if (!success)
    throw new WitnessError(
      'invalid-input',
      `${name} is no OSV record: "${v.getDotPath(issues[0]) ?? 'id'}" is missing, or is not as https://ossf.github.io/osv-schema/ has it.`,
    );
  const { id, aliases, summary, withdrawn, affected, references } = output;
  const ranges = affected.flatMap((one) => one.ranges).filter(({ type }) => type === 'GIT');
  const ofRanges = (key: 'fixed' | 'introduced') =>
    ranges.flatMap(({ repo: url = '', events }) =>
      events.flatMap((event) => (/^[0-9a-f]{7,64}$/i.test(event[key] ?? '') ? { url, commit: event[key] } : [])),
    );
  const ofType = (type: string) => references.flatMap((one) => (one.type === type && pointerAt(one.url)) || []);
  const fixes: Pointer[] = [...ofType('FIX'), ...ofRanges('fixed')];
  return {
    id,
    aliases,
    summary,
    isWithdrawn: Boolean(withdrawn),
    homes: [
      ...fixes.map(({ url }) => url),
      ...ranges.flatMap(({ repo }) => repo ?? []),
      ...affected.flatMap((one) => one.package?.name ?? []),
    ],
    fixes,
    introduced: [...ofRanges('introduced'), ...ofType('INTRODUCED')].flatMap(({ commit }) => commit ?? []),
  };
}

function pointerAt(address: string): Pointer | undefined {
  const [[, url, commit] = [], [, home, request] = []] = [COMMIT_PAGE, REQUEST_PAGE].map(
    (page) => page.exec(address) ?? [],
  );
  return url ? { url, commit } : home ? { url: home, request } : undefined;
}

async function parseYaml(name: string, bytes: Buffer): Promise<unknown[]> {
  // Every value is a text, or else a commit such as 1234567 or 12e3456 would be a number.
  const options = { schema: 'failsafe', customTags: ['null' as const] };
  const documents = (await import('yaml')).parseAllDocuments(utf8Text(name, bytes), options);
  try {
    for (const { errors } of documents) if (errors[0]) throw errors[0];
    return documents.flatMap((document) => document.toJS() || []);
  } catch (error) {
    throw new WitnessError('invalid-input', `${name} is not YAML: ${messageOf(error).split('\n', 1)[0]}`);
  }
}
