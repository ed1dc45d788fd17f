// The results of one fix as an OSV record: https://ossf.github.io/osv-schema/
import type { Containment } from '../answer.js';
import type { Question } from '../questions.js';

export const OSV = 'https://ossf.github.io/osv-schema/';

/** Any id that no database has given out must start with `x_`. */
const GIVEN_OUT = /^(?:x_|CVE-\d{4}-\d+$|GHSA(?:-\w{4}){3}$)/;

export function osvOf({ name, subject, forms = [], advisory }: Question, results: Containment[], repo: string) {
  const targetsWhere = (state: boolean | null) =>
    results.flatMap(({ affected, target }) => (affected === state ? target : []));
  const introduced = new Set([...results.flatMap((one) => one.introduced ?? []), ...(advisory?.introduced ?? [])]);
  // A range ends only at a commit that leads to a release, so each backport is an event of its own.
  const fixed = new Set([
    ...forms.flatMap((form) => form.at(-1)?.commit ?? []),
    ...results.flatMap(({ fixedBy }) => fixedBy ?? []),
  ]);
  const events = [
    ...(introduced.size > 0 ? [...introduced] : ['0']).map((commit) => ({ introduced: commit })),
    ...[...fixed].map((commit) => ({ fixed: commit })),
  ];
  return {
    schema_version: '1.7.0',
    id: advisory || GIVEN_OUT.test(name) ? name : `x_${name}`,
    modified: new Date().toISOString(),
    aliases: advisory?.aliases.length ? advisory.aliases : undefined,
    summary: subject || undefined,
    affected: [
      {
        ranges: fixed.size > 0 ? [{ type: 'GIT', repo: advisory?.url ?? repo, events }] : undefined,
        versions: targetsWhere(true),
        database_specific: { not_affected: targetsWhere(false), under_investigation: targetsWhere(null) },
      },
    ],
  };
}
