import { literally } from '../../../base/text.js';
import type { SpecsConfig } from '../../../config/specs.js';

export const CLAUSES = ['given', 'when', 'then'] as const;
export type Clause = (typeof CLAUSES)[number];

const PLACEHOLDERS =
  'tbd tba tbc todo to-do fixme wip xxx n/a n.a na none null nil no missing pending planned later unknown manual manually placeholder'.split(
    ' ',
  );
const PROMISE =
  'to be (?:added|written|defined|determined|done|decided|created|filled|implemented|populated|confirmed)|not yet|not applicable|none yet|no tests?(?: yet)?|coming soon|will be (?:added|written)|populated (?:after|later)';

const PLACES =
  `step phase stage section part chapter figure table item issue pr ticket bug line lines task test case scenario
  option requirement requirements requirements: steps sections story example iteration tier version rfc iso §`.split(
    /\s+/,
  );

/** Scripts that put no space between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

function anyOf(words: string[]): string {
  const patterns = words
    .map((word) => word.trim())
    .sort((a, b) => b.length - a.length)
    .map((word) => {
      const literal = literally(word).replace(/\s+/g, '\\s{1,9}');
      const spellings = `(?:${[...new Set([literal.normalize('NFC'), literal.normalize('NFD')])].join('|')})`;
      return UNSPACED.test(word) ? spellings : `(?<![\\p{L}\\p{N}]_?)${spellings}(?!_?[\\p{L}\\p{N}])`;
    });
  return `(?:${patterns.join('|')})`;
}

export type Keywords = ReturnType<typeof keywordsFor>;

/** The words by which a spec is read, in English and in the languages of the config. */
export function keywordsFor(config: SpecsConfig) {
  const words = (clause: Clause) => [clause, ...config[clause]];
  const clause = (name: Clause) => [name, new RegExp(anyOf(words(name)), 'giu')];
  const test = anyOf(['test', 'tests', 'test(s)', ...config.test]);
  const label = `[*_]{0,2}${test}[*_]{0,2} ?[:：](?:[*_]{1,2}(?=\\s|$))?`;
  const heading = anyOf(['acceptance criteria', 'acceptance criterion', 'acceptance-criteria', ...config.headings]);
  const number = '(?:(?:section|part) )?(?:[a-z]|[ivx]{1,5})?[^\\p{L}]{1,20}';
  const section = new RegExp(`(?:^(?:${number})?|[/(&] ?)${heading}`, 'iu');
  const numbers = String.raw`\d[\d.]{0,9}[a-z]?(?:(?:, |[-–/]| and | to )\d[\d.]{0,9}){0,9}`;
  const word = anyOf([...PLACEHOLDERS, ...config.placeholders]);
  const placeholder = new RegExp(`^(?:${word}(?:$|[.!?]$|:(?!:)|,| [-–—(])|(?:${PROMISE})\\b)`, 'iu');
  const wholePlaceholder = new RegExp(`^(?:${word}|${PROMISE})[.!?]?$`, 'iu');
  return {
    clauses: Object.fromEntries(CLAUSES.map(clause)) as Record<Clause, RegExp>,
    /** A line that goes on with a criterion. */
    step: new RegExp(`^[*_]{0,3}${anyOf([...CLAUSES.flatMap(words), 'and', 'but', ...config.and])}`, 'iu'),
    /** `Test:` at the start of a text, and after a sentence. */
    testLabel: new RegExp(`^${label}`, 'iu'),
    laterTestLabel: new RegExp(`(?<=[.;/|—–→>-] {1,9}|[(>])${label}`, 'iu'),
    testColumn: new RegExp(`^${test}`, 'iu'),
    /** A line that is the section's title in bold or before a colon. */
    title: new RegExp(`^[*_]{0,3}(?:\\d[\\d.]{0,9} )?${heading}[*_:：]{1,5}\\s*$`, 'iu'),
    /** A number that only says where, as in `step 3` and `lines 10-20`. */
    place: new RegExp(`${anyOf([...PLACES, ...config.places])}[*_]{0,3} ${numbers}`, 'giu'),
    namesSection: (text: string) => section.test(text.slice(0, 500)),
    /** A note that something is to come: `TBD`, `(to be added)`, `<path>`, a dash. A quoted title may start like one. */
    isPlaceholder(text: string, isQuoted = false): boolean {
      const bracketed = /^(?:\([^()]*\)|<[^<>]*>|\[[^[\]]*\]|\{\{?[^{}]*\}\}?)$/.test(text);
      const noted = /^(?:TODO|TBD|FIXME)[\s:,]/.test(text) || (isQuoted ? wholePlaceholder : placeholder).test(text);
      return bracketed || noted || !/[\p{L}\p{N}`]/u.test(text);
    },
  };
}
