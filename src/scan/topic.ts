// Whether a message is about some work: it has words of the work's lines or subject, and not just those of the place.

import { memoized } from '../base/memo.js';

const FILLER = new Set(
  `the and for with from that this not are was but into when then than has have had its all any can will also only more
  use add new fix bug feat chore refactor test doc update change make set get remove delete drop merge branch pull request
  main master should now some out off one via per don doesn dont issue support allow improve const let var return func
  function def self import export true false null nil none else void int string static err error code file see which
  there been being were they them instead because just before after their what where how why each other same again tidy`.split(
    /\s+/,
  ),
);

const stemOf = memoized(1 << 16, (word) =>
  word
    .toLowerCase()
    .replace(/(?<=...)(?:ments?|ing|ed|ies|(?<![su])s)$/, '')
    .replace(/(?<=...)(?:[ey]|(?<=(.))\1)$/, ''),
);
const FILLER_STEMS = new Set([...FILLER].map((word) => stemOf(word)));

/** By their stems. `giftOptions` and `gift_option` have the same two. Scripts without spaces give each pair of characters. */
export function wordsIn(text: string): Map<string, string> {
  const words = text.match(/\p{Lu}{3,}(?!\p{Ll})|\p{Lu}\p{Ll}{2,}|\p{Ll}{3,}|(?<=#)\d+/gu) ?? [];
  const pairs = [...text.matchAll(/(?=(\p{Lo}{2}))/gu)].map(([, pair = '']) => pair);
  const stems = new Map([...new Set([...words, ...pairs])].map((word) => [stemOf(word), word]));
  for (const stem of stems.keys()) if (FILLER_STEMS.has(stem)) stems.delete(stem);
  return stems;
}

/** What a word counts that what is left of the file has too. */
const OF_THE_PLACE = 0.35;
/** With more words than these, a body or the lost lines share some by chance, and each counts less. */
const SHORT_BODY = 5;
const FEW_WORDS = 25;
/** A subject that speaks of taking away means more by the words that it shares. */
const REMOVAL =
  /\b(?:remov\w+|drop\w*|delet\w+|retir\w+|revert\w*|restor\w+|disabl\w+|replac\w+|no longer|stop|re-?enabl\w+|unskip|unpin|clean ?up|get rid|strip|unused|dead|obsolete|deprecated|legacy|redundant|duplicat\w+)\b/i;

export const speaksOfRemoval = (subject: string) => REMOVAL.test(subject);

export interface Topic {
  subject: string;
  /** The lines that go, and those that return in their place. */
  lost: string;
  back: string;
  /** What is left of their files, each with its path, in lower case. */
  texts: string[];
}

export interface Overlap {
  /** From 1 on, the message is about the work. */
  weight: number;
  /** The most telling first. */
  words: string[];
}

export function overlapOf(message: string, { subject, lost, back, texts }: Topic): Overlap {
  const { first, said, explained, names } = partsOf(message);
  const [is, was, titled] = [wordsIn(lost), wordsIn(back), wordsIn(titleOf(subject))];
  const changed = new Set([...is.keys(), ...was.keys()]);
  const returned = back.toLowerCase();
  const inBody = Math.min(1, Math.sqrt(SHORT_BODY / explained.size));
  const inLines = Math.min(1, Math.sqrt(FEW_WORDS / changed.size));
  const inSubject = REMOVAL.test(first) ? 2 : 1;
  const shared = [...new Map([...explained, ...said])].flatMap(([stem, word]) => {
    if (!titled.has(stem) && !changed.has(stem)) return [];
    // Lines that return are in the file themselves.
    const ofPlace = texts.some((text) => countOf(stem, text) > countOf(stem, returned)) ? OF_THE_PLACE : 1;
    return { word, weight: (said.has(stem) ? inSubject : inBody) * (titled.has(stem) ? 1 : inLines) * ofPlace };
  });
  // A name as the code spells it says as much in the longest body.
  for (const word of names) {
    const isGone =
      lost.includes(word) && !back.includes(word) && !texts.some((text) => text.includes(word.toLowerCase()));
    const isBack =
      back.includes(word) &&
      !lost.includes(word) &&
      texts.every((text) => countOf(word.toLowerCase(), text) <= countOf(word.toLowerCase(), returned));
    if (isGone || isBack) shared.push({ word, weight: 1 });
  }
  shared.sort((a, b) => b.weight - a.weight);
  // Each further word says less.
  return {
    weight: shared.reduce((total, { weight }, at) => total + weight * 0.8 ** Math.max(0, at - 2), 0),
    words: shared.map(({ word }) => word),
  };
}

const partsOf = memoized(64, (message) => {
  const [first = '', ...rest] = message.replace(/^[\w-]+-by: .*|https?:\S+/gim, '').split('\n');
  const names = new Set(message.match(/--[a-z][\w-]+|\b[A-Za-z]\w*(?:_|[a-z][A-Z])\w{2,}/g));
  return { first, names, said: wordsIn(titleOf(first)), explained: wordsIn(rest.join('\n')) };
});

const countOf = (stem: string, text: string) => text.split(stem, 4).length;

/** Without the kind of a conventional commit and the number of its request. */
const titleOf = (subject: string) => subject.replace(/^[a-z]+(?:\([^)]*\))?!?: |\(#\d+\)$/g, '');

/** Whether two subjects differ at most in numbers, as those of a recurring job do. */
export function isSameJob(a: string, b: string): boolean {
  const [one, other] = [a, b].map((subject) => subject.replace(/\w*\d\w*/g, '0'));
  return one === other;
}

/** Whether two subjects share two words or, if that is enough, the scope of a conventional commit. */
export function isSameSubject(a: string, b: string, isScopeEnough: boolean): boolean {
  const [scope, otherScope] = [a, b].map((subject) => /^\w+\(([^)]+)\)/.exec(subject)?.[1]);
  const words = wordsIn(titleOf(b));
  const shared = [...wordsIn(titleOf(a)).keys()].filter((stem) => words.has(stem)).length;
  return shared + (scope !== undefined && scope === otherScope ? 1 + Number(isScopeEnough) : 0) > 1;
}
