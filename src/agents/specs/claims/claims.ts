// What a sentence says that the request does not. The codebase may still bear it out: each claim says how.
import type { Keywords } from '../criteria/keywords.js';
import { codeSpans, splitWhere, withoutCode } from '../inline.js';
import { EDGE_CASES, isPlainWord, mentionsIn } from './lexicon.js';
import { isGiven, keysGivenIn, type Quantity, quantitiesIn, valuesInCode } from './numbers.js';
import { namesIn, stemsOf } from './words.js';

/** The types of claim, each with what to ask of one. */
export const QUESTIONS = {
  invented_identifier: (claim: string) => `Is "${claim}" the name that you want?`,
  number_without_origin: (claim: string) => `Is "${claim}" the number that you want?`,
  implementation_specific: (claim: string) => `Must it be built with ${claim}?`,
  external_dependency: (claim: string) => `May it depend on "${claim}"?`,
  unconfirmed_edge_case: (claim: string) => `Is this what should happen: "${claim}"?`,
  compound_requirement: (claim: string) => `Do you want each part of this: "${claim}"?`,
};

export type ClaimType = keyof typeof QUESTIONS;

export interface Claim {
  type: ClaimType;
  claim: string;
  index: number;
  /** What a person says yes to. A number means nothing without its sentence. */
  meaning: string;
  /** The codebase bears it out with all these names, with this known thing, or with a value beside one of the stems. */
  origin?: { names: string[] } | { known: string } | { values: number[]; stems: string[] };
}

type Intent = ReturnType<typeof intentOf>;

/** The request, as far as claims are compared with it. */
export function intentOf(written: string) {
  const text = written.replace(/^[ \t]{0,20}\d{1,3}[.)] /gm, '').replace(/\s+/g, ' ');
  return {
    names: new Set(namesIn(text)),
    stems: new Set(stemsOf(text)),
    known: new Set(mentionsIn(text).map(({ name }) => name)),
    quantities: keysGivenIn(text),
    unraised: EDGE_CASES.filter((edge) => !edge.test(text)),
  };
}

const DETECTORS = [identifiers, numbers, knownNames, otherServices, edgeCases, compounds];

export function claimsIn(sentence: string, intent: Intent, keywords: Keywords): Claim[] {
  return DETECTORS.flatMap((detect) => detect(sentence, intent, keywords));
}

const EXTENSION =
  'jsx?|tsx?|[cm]js|py|rb|go|rs|java|kt|cs|php|sh|sql|json|jsonl|ya?ml|toml|ini|env|xml|csv|html|css|md|txt|log|db|conf|cfg';
const FILE = new RegExp(`\\.(?:${EXTENSION})$`, 'i');
const BARE_NAME = new RegExp(
  String.raw`(?<![\w$./<>-])(?:\.?[\w/-]{1,200}(?:\.[\w-]{1,40}){0,3}\.(?:${EXTENSION})|[A-Za-z][A-Za-z\d]{0,60}(?:_[A-Za-z\d]{1,60}){1,9}|[a-z]{2,40}(?:[A-Z][a-z]{1,40}){1,9}|/[a-z][\w-]{0,60}(?:/[\w-]{1,60}){1,9})(?![\w/]|#\d)`,
  'g',
);
const NO_NAME =
  /^(?:true|false|null|none|nil|undefined|string|number|boolean|bool|int|get|post|put|patch|delete|(?:node|next|vue)\.js)$/i;
/** A plain word is a name where it is called a table. */
const TABLE =
  /(?<=\b(?:the|an?|new) )(?!(?:following|above|same|new|whole|hash|lookup|database|summary|data) )[a-z]{3,40}(?= table\b)|(?<=\btable (?:named|called) ["']?)[a-z]{3,40}\b/gi;
const URL = /\b\w{2,9}:\/\/\S+/g;
/** What is typed into a shell to try something out. */
const COMMAND = /^(?:\$|cd|cat|echo|ls|touch|grep|rm) /;
/** An aside that gives an example, up to the end of its bracket or clause. */
const EXAMPLE =
  /(?<=\()(?:e\.g\.|for example|such as)[^()]{0,300}|\b(?:e\.g\.|for example),? (?:`[^`]{1,200}`|[\w./-]{1,200})/gi;

/** Whether it is of a kind that is wrong too often to stop anyone by default. Most file names are examples or sources. */
export function isWeak({ type, claim }: Pick<Claim, 'type' | 'claim'>): boolean {
  return type === 'invented_identifier'
    ? FILE.test(claim)
    : /^(?:compound_requirement|unconfirmed_edge_case)$/.test(type);
}

const blank = (found: string) => ' '.repeat(found.length);

function identifiers(written: string, intent: Intent): Claim[] {
  const sentence = written.replace(EXAMPLE, blank).replace(/\[[A-Z_]{1,60}\]/g, blank);
  const bare = (text: string, offset: number) =>
    [...text.replace(URL, blank).matchAll(BARE_NAME)].map(({ 0: name, index }) => ({ name, index: offset + index }));
  const quoted = codeSpans(sentence).flatMap(({ code, start }) => {
    const name = /^([-./]{0,2}[A-Za-z_$][\w$./-]{2,200})(?:\([^()]*\))?$/.exec(code)?.[1];
    return name ? [{ name, index: start }] : COMMAND.test(code) ? [] : bare(code, start);
  });
  const tables = [...withoutCode(sentence).matchAll(TABLE)].map(({ 0: name, index }) => ({ name, index }));
  return [...quoted, ...tables, ...bare(withoutCode(sentence, ' '), 0)].flatMap(({ name, index }) => {
    const whole = name.toLowerCase().replace(/^[-./]+|\$|[./-]$/g, '');
    const parts = FILE.test(name) || name.includes('/') ? [whole] : whole.split('.');
    const names = parts.filter((part) => !intent.names.has(part));
    if (names.length === 0 || NO_NAME.test(name) || mentionsIn(name)[0]?.text === name) return [];
    return [{ type: 'invented_identifier', claim: name, index, meaning: name, origin: { names } }];
  });
}

function numbers(sentence: string, intent: Intent, { place }: Keywords): Claim[] {
  // In "the test 30 seconds later" the number has a unit, and so is no place.
  const hasUnit = (from: number) => quantitiesIn(sentence.slice(from, from + 60))[0]?.measure !== undefined;
  let said = sentence.replace(place, (found, at) => (hasUnit(at) ? found : blank(found))).replace(EXAMPLE, blank);
  // A command or an expression is an example. A setting, such as `timeout: 30`, is a demand.
  for (const { start, end, code } of codeSpans(sentence)) {
    if (!/^(?:[\w.-]+ ?[:=] ?)?[\d,._]+ ?[a-z%]*$/i.test(code))
      said = said.slice(0, start) + ' '.repeat(end - start) + said.slice(end);
  }
  if (!/\d|\b(?:times|retries|attempts|tries|second|minute|hour|day|week|month|year|percent)/i.test(said)) return [];
  for (const { text, index } of mentionsIn(said))
    said = said.slice(0, index) + blank(text) + said.slice(index + text.length);
  const isEstimate = ({ index }: Quantity) => /~(?:\d+[-–])?$/.test(said.slice(Math.max(0, index - 20), index));
  const meansAll = ({ index }: Quantity) => /^100 ?% of /.test(said.slice(index, index + 9));
  const unasked = quantitiesIn(said).filter(
    (quantity) =>
      !isGiven(quantity, intent.quantities) &&
      !meansAll(quantity) &&
      (quantity.measure || (!isEstimate(quantity) && (quantity.value > 1 || quantity.value % 1))),
  );
  return unasked.map((quantity) => {
    const { text, index } = quantity;
    const near = sentence.slice(Math.max(0, index - 60), index + 60);
    const stems = stemsOf(quantity.measure ? near.replace(text, ' ') : near);
    const origin = { values: valuesInCode(quantity), stems };
    return { type: 'number_without_origin', claim: text, index, meaning: `${text}\n${sentence}`, origin };
  });
}

function knownNames(sentence: string, intent: Intent): Claim[] {
  return mentionsIn(sentence.replace(URL, blank))
    .filter((mention) => !isPlainWord(mention) && !intent.known.has(mention.name))
    .map(({ type, name, text, index }) => ({ type, claim: text, index, meaning: text, origin: { known: name } }));
}

const SERVICE =
  /(?<=\b(?:the|via|through|using|to|from|with|by|calls?) )(?!REST|HTTP|JSON|CLI|Web|Public)([A-Z]\w{2,30}) (?:API|SDK)\b|\b(third-party|external) (?:[a-z-]{2,20} )?(?:service|API|provider|vendor|gateway)\b/g;

function otherServices(sentence: string, intent: Intent): Claim[] {
  return [...sentence.matchAll(SERVICE)].flatMap(({ 0: claim, 1: name, index }) => {
    const words = name ? [name.toLowerCase()] : ['third-party', 'external'];
    const isKnown =
      name && mentionsIn(sentence).some((one) => one.index <= index && index < one.index + one.text.length);
    if (isKnown || words.some((word) => intent.names.has(word))) return [];
    return [{ type: 'external_dependency', claim, index, meaning: claim, ...(name && { origin: { names: words } }) }];
  });
}

const MODAL = /\b(?:must|shall|should|will|needs? to|has to|then)\b/i;
const BEHAVIOUR =
  /\b(?:if|when|whenever|given|unless|in case|on|for|returns?|rejects?|rejected|ignore[sd]?|throws?|raises?|shows?|fails?|skips?|skipped|handle[sd]?|treated|results? in)\b|→/i;

function edgeCases(sentence: string, intent: Intent): Claim[] {
  const said = withoutCode(sentence);
  if (!intent.unraised.some((edge) => edge.test(said)) || !(MODAL.test(said) || BEHAVIOUR.test(said))) return [];
  return [{ type: 'unconfirmed_edge_case', claim: sentence, index: 0, meaning: sentence }];
}

const VERBS =
  'send|e-?mail|notif(?:y|ie)|log|store|save|write|record|create|delete|remove|update|show|display|return|export|import|generate|archive|cache|encrypt|compress|upload|validate|retr(?:y|ie)|redirect|publish|post|sync|track|lock|alert|reject|print';
/** A demand has a verb, which a list of nouns has not. */
const DEMAND = new RegExp(
  `^(?:also |then |automatically )?(?:(?:${VERBS})s? (?!and |or )\\S|\\w+ (?:an?|the|it|them|all|each|every|its|their) )|\\b(?:must|shall|should|will|is|are) \\w`,
  'i',
);

function compounds(sentence: string, intent: Intent): Claim[] {
  const said = withoutCode(sentence);
  // What comes before "then" is a condition.
  const start = /\b(?:given|when|if)\b/i.test(said) ? Math.max(0, said.search(/\bthen\b/i)) : 0;
  const [first = '', ...rest] = splitWhere(sentence.slice(start), said.slice(start), /,? (?:and|as well as) |; |, /gi);
  const later = rest.map((part) => part.replace(/^[*_]+/, '')).filter((part) => DEMAND.test(part));
  const isCondition = /^[*_]*(?:given|when|if|while|after|once|on|for|as)\b/i.test(first);
  const demands = [...(isCondition ? [] : [first]), ...later].map(stemsOf);
  if (demands.length < 2 || !/ (?:and|as well as) |; /i.test(said.slice(start))) return [];
  const isAsked = (stems: string[]) => stems.filter((stem) => intent.stems.has(stem)).length * 2 >= stems.length;
  if (demands.every(isAsked)) return [];
  return [{ type: 'compound_requirement', claim: sentence, index: 0, meaning: sentence }];
}
