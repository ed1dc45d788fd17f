export interface Quantity {
  /** As written, with its unit or the word that it counts. */
  text: string;
  index: number;
  value: number;
  /** For a time, a size or a share: its kind, and the value in the kind's smallest unit. */
  measure: { kind: string; value: number } | undefined;
}

const UNITS: [RegExp, kind: string, factor: number][] = [
  [/^(?:ms|millis(?:econds?)?)$/, 'time', 1],
  [/^(?:s|secs?|seconds?)$/, 'time', 1000],
  [/^(?:mins?|minutes?)$/, 'time', 60_000],
  [/^(?:h|hrs?|hours?)$/, 'time', 3_600_000],
  [/^(?:d|days?)$/, 'time', 86_400_000],
  [/^weeks?$/, 'time', 604_800_000],
  [/^months?$/, 'months', 1],
  [/^years?$/, 'months', 12],
  [/^bytes?$/, 'size', 1],
  [/^(?:ki?b|kilobytes?)$/, 'size', 2 ** 10],
  [/^(?:mi?b|megabytes?)$/, 'size', 2 ** 20],
  [/^(?:gi?b|gigabytes?)$/, 'size', 2 ** 30],
  [/^(?:%|percent)$/, 'share', 1],
];

const SPELT: Record<string, number> = {
  ...Object.fromEntries(
    'one two three four five six seven eight nine ten eleven twelve'.split(' ').map((word, at) => [word, at + 1]),
  ),
  fifteen: 15,
  twenty: 20,
  thirty: 30,
  forty: 40,
  fifty: 50,
  sixty: 60,
  seventy: 70,
  eighty: 80,
  ninety: 90,
  hundred: 100,
  thousand: 1000,
};

const MONTH =
  '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\\b\\.?';
/** Numbers that only tell things apart: dates, ids, versions, places in a list, and those in addresses. */
const LABELS = new RegExp(
  [
    String.raw`\b\d{4}[-/]\d\d?(?:[-/]\d\d?)?(?!\d)(?:[T ]\d\d:[\d:.]{2,12}Z?)?`,
    String.raw`\b\d\d?[./-]\d\d?[./-]\d{2,4}\b`,
    String.raw`\b(?:\d\d?(?:st|nd|rd|th|\.)? (?:of )?${MONTH}(?:,? \d{4})?|${MONTH} \d\d?(?:st|nd|rd|th)?,? \d{4}|(?!may)${MONTH} \d\d?\b|(?:${MONTH}|Q[1-4]) \d{4})`,
    String.raw`\b(?:in|since|from|by|until) 20\d\d(?![ -]?[\w%])`,
    String.raw`\bAC-[\w.-]{1,40}|#\d+|\b\d{1,9}(?:\.\d{1,9}){2,9}|\(\d\d?[a-z]?\)|(?<=^|[:;] )\d\d?[.)] |^\W{0,3}\d{1,3}\.\d{1,3}\.? (?![a-z]{1,7}s\b)`,
    String.raw`^\| ?\d{1,3}\.? ?\||\.[a-z]{1,5}:\d[\d,-]{0,40}`,
    String.raw`\b\w{2,9}://\S+|\]\([^()]{0,500}\)`,
  ].join('|'),
  'gi',
);

const NUMBER = String.raw`\d{1,3}(?:[,_]\d{3}){1,5}(?:\.\d{1,9})?|\d{1,15}(?:\.\d{1,9})?|${Object.keys(SPELT).join('|')}`;
const QUANTITY = new RegExp(
  String.raw`(?<![\p{L}\d_./&]|\p{L}[-:])[$€£]?(${NUMBER})(?![\d_]|\.\w|>&)(?:([ -]?)(%|\p{L}{1,30}))?`,
  'giu',
);
const NO_NOUN = /^(?:and|or|to|of|in|is|are|the|an?|when|then|if|for|with|as|at|on|by)$/;

export function quantitiesIn(text: string): Quantity[] {
  const said = text.replace(LABELS, (label) => ' '.repeat(label.length));
  return [...said.matchAll(QUANTITY)].flatMap(({ 0: whole, 1: digits = '', 2: gap = '', 3: word = '', index }) => {
    const noun = word.toLowerCase();
    const inWords = SPELT[digits.toLowerCase()];
    const kind = measureOf(1, noun)?.kind;
    // Such as "tenant", "2FA" and "3rd".
    if (word && !gap && (inWords || !(kind || /^(?:k|x|px|rps|qps)$/.test(noun)))) return [];
    // "One of" and "two files" are how people talk.
    if (inWords && !kind && !/^(?:times|retries|attempts|tries)$/.test(noun)) return [];
    const value = (inWords ?? Number(digits.replace(/[,_]/g, ''))) * (noun === 'k' ? 1000 : 1);
    const written = NO_NOUN.test(noun) ? whole.slice(0, -(gap + word).length) : whole;
    return [{ text: written, index, value, measure: measureOf(value, noun) }];
  });
}

const PERIODS = { hourly: 'hour', daily: 'day', nightly: 'day', weekly: 'week', monthly: 'month', yearly: 'year' };
const TENS =
  /\b(twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)[ -](one|two|three|four|five|six|seven|eight|nine)\b/g;
const ANY_NUMBER = new RegExp(
  String.raw`(\d{1,3}(?:[,_ ]\d{3}){1,5}(?!\d)|\d{1,15}(?:\.\d{1,9})?|\b(?:${Object.keys(SPELT).join('|')})\b)(k\b|m\b| thousand| million)?`,
  'g',
);
/** The next word, past the rest of a range or a list as in "2 to 5 seconds", and the word after it. */
const WORDS_AFTER =
  /^(?:(?:[-–/,]| or| and| to) ?\d[\d.]{0,9}){0,9}\+?[ -]?(%|\p{L}{0,30})(?: (?:more |fewer |less )?(\p{L}{1,30}))?/u;

/**
 * The keys of all that a request's numbers may mean, however they are written. It reads generously, since there a number
 * only ever clears a claim. One that counts nothing, as in "a timeout of 30", may have any unit.
 */
export function keysGivenIn(request: string): Set<string> {
  const text = request
    .toLowerCase()
    .replace(/\b[a-z]+ly\b/g, (word) =>
      Object.hasOwn(PERIODS, word) ? `1 ${PERIODS[word as keyof typeof PERIODS]}` : word,
    )
    .replace(/\bhalf an hour\b/g, '30 minutes')
    .replace(/\btwice\b/g, '2 times')
    .replace(/(?:\b(?:an?|per|every|each) |\/)(?=(?:sec|second|min|minute|hour|day|week|month|year)\b)/g, ' per 1 ')
    .replace(TENS, (_, tens: string, ones: string) => String((SPELT[tens] ?? 0) + (SPELT[ones] ?? 0)));
  const keys = new Set<string>();
  for (const { 0: whole, 1: digits = '', 2: scale = '', index } of text.matchAll(ANY_NUMBER)) {
    const bare = SPELT[digits] ?? Number(digits.replace(/[,_ ]/g, ''));
    const value = bare * (scale === '' ? 1 : /m/.test(scale) ? 1e6 : 1e3);
    const [, next = '', later = ''] =
      WORDS_AFTER.exec(text.slice(index + whole.length, index + whole.length + 200)) ?? [];
    const measure = measureOf(value, next) ?? measureOf(value, later);
    for (const one of [value, bare, ...digits.split(/[, ]/).map(Number)]) keys.add(String(one));
    if (scale === 'm') keys.add(`time ${bare * 60_000}`).add(`size ${bare * 2 ** 20}`);
    if (measure) keys.add(`${measure.kind} ${measure.value}`);
    else if (next === '' || NO_NOUN.test(next)) keys.add(`any ${value}`);
  }
  return keys;
}

function measureOf(value: number, word: string): Quantity['measure'] {
  const [, kind, factor = 1] = UNITS.find(([pattern]) => pattern.test(word)) ?? [];
  return kind ? { kind, value: value * factor } : undefined;
}

/** 60 seconds are a minute, and 30 days are not 30 seconds. */
export function isGiven({ value, measure }: Quantity, keys: Set<string>): boolean {
  return measure ? keys.has(`${measure.kind} ${measure.value}`) || keys.has(`any ${value}`) : keys.has(String(value));
}

/** Code seldom names the unit. */
export function valuesInCode({ value, measure }: Quantity): number[] {
  return [value, ...(measure ? [measure.value] : []), ...(measure?.kind === 'time' ? [measure.value / 1000] : [])];
}
