// Reads a review, as JSON or in the Markdown form that docs/workflows.md shows.
import * as v from 'valibot';
import { WitnessError } from '../../../ledger/errors.js';
import { JsonDocument } from '../../base/json/document.js';
import { Text } from '../../config/values.js';
import { indentOf, LEAD, Markdown } from '../specs/markdown.js';
import { VERDICTS } from './events.js';

const Field = v.nullish(v.string(), null);

const ReviewSchema = v.object({
  verdict: v.pipe(v.string(), v.trim(), v.toUpperCase(), v.picklist(VERDICTS, `must be one of ${VERDICTS.join(', ')}`)),
  findings: v.optional(
    v.array(
      v.object({ title: Text, severity: Field, code: Field, evidence: Field, criterion: Field, conflict: Field }),
    ),
    [],
  ),
  confirmations: v.optional(v.array(v.string()), []),
});

type Written = v.InferOutput<typeof ReviewSchema>;
type WrittenFinding = Written['findings'][number] & { n?: number };
type ReviewFile = Omit<Written, 'findings'> & { findings: WrittenFinding[] };

const FIELDS = new Map<string, Exclude<keyof WrittenFinding, 'n' | 'title'>>([
  ['severity', 'severity'],
  ['code reference', 'code'],
  ['evidence', 'evidence'],
  ['spec requirement', 'criterion'],
  ['conflict', 'conflict'],
]);

const CRITERION = /\bAC-[A-Z0-9]+(?:[.-][A-Z0-9]*\d[A-Z0-9]*)*/gi;
/** The ids of Kiro and spec-kit, and in backticks those of OpenSpec. */
const TOOLS_ID = /(?<![\w.-])(?:US)?\d{1,9}[a-z]?(?:\.\d{1,9}){1,4}(?!\w)|`[^`]{1,500} \/ [^`]{1,500}`/gi;
const STARTS_WITH_ID = new RegExp(`^(?:AC-|${TOOLS_ID.source})`, 'i');
const TOOLS_IDS = new RegExp(`^(?:${TOOLS_ID.source}|[\\s,;✓✔✅]|\\ufe0f|\\[x\\]|and )*`, 'i');
const FINDING = /^finding ?(?:#? ?(\d{1,6})(?!\d)|(?=[:—–-]|$))[\s:.—–-]*(.*)/i;
const VERDICT = /^(?:(?:final|overall) )?verdict ?(?:[:—–-] ?(.*))?$/i;
const CONFIRMATION = /^(?:confirm(?:ed|ations?)|confirmed criteria)\b ?(?:#?\d+)? ?(?:[:—–-] ?(.*))?$/i;
const DENIAL = /\b(?:not|un(?:confirmed|verified|tested|clear)|fail(?:ed|s)?|cannot|partial(?:ly)?)\b|n't|[✗❌]|\[ \]/i;
/** An id with a status, as in "AC-2: not verified". "AC-2: unverified users are refused" has none. */
const RETRACTED =
  /^\W*[A-Z-]*\d[\w.-]*[^\w✗❌]+(?:[✗❌]|(?:(?:(?:could |can)?not|partially)(?: yet| be)? (?:verified|confirmed|checked|tested|implemented|met|covered)|un(?:confirmed|verified|tested)|failed|skipped)\s*(?:$|[^\w\s]))/i;

/** From this depth on, Markdown shows a line as code. */
const CODE_DEPTH = 4;
const MILDEST_FIRST = ['VERIFIED', 'AMBIGUOUS', 'BROKEN', undefined];

interface WrittenVerdict {
  line: number;
  text: string;
  /** How far its line is set off from the review's margin. */
  depth: number;
}

export function criteriaIn(text: string | null): string[] {
  const said = text?.trim() ?? '';
  const tools = /^[^`].* \/ /.test(said) ? [said] : (said.match(TOOLS_ID) ?? []).map((id) => id.replace(/^`|`$/g, ''));
  return [...(said.match(CRITERION) ?? []), ...tools].map((id) => id.toUpperCase());
}

/** Whether an entry of a JSON list of confirmations says that it is none. */
export const isRetracted = (entry: string) => RETRACTED.test(entry.slice(0, 200));

export function parseReview(name: string, bytes: Buffer): ReviewFile {
  if (/\.jsonc?$/i.test(name) || /^\s*\{/.test(bytes.toString('utf8', 0, 1000)))
    return new JsonDocument(name, bytes).checkKeys(ReviewSchema);
  return markdownReview(new Markdown(name, bytes));
}

function verdictIn(text = ''): Written['verdict'] | undefined {
  const [word, other] = new Set(text.match(/\b(?:VERIFIED|BROKEN|AMBIGUOUS)\b/g));
  const first = /^[^\p{L}]*(\p{L}+)/u.exec(text)?.[1]?.toUpperCase();
  return VERDICTS.find((one) => one === first && (word ?? one) === one && !other);
}

/** The last one, except that one which is set off, as an example is, never takes the place of a stricter one or of none. */
function standing(verdicts: WrittenVerdict[]): WrittenVerdict | undefined {
  const strictness = (one?: WrittenVerdict) => MILDEST_FIRST.indexOf(verdictIn(one?.text));
  let last: WrittenVerdict | undefined;
  for (const next of verdicts) {
    const isSetOff = last ? next.depth > last.depth : next.depth >= CODE_DEPTH;
    if (!isSetOff || strictness(next) > strictness(last)) last = next;
  }
  return last;
}

/** For each line, its indentation past the margin. A bullet, a quotation that runs on into it, and `<pre>` add to that. */
function depthsOf(prose: string[]): number[] {
  const margin = prose.reduce((least, line) => (line.trim() ? Math.min(least, indentOf(line)) : least), Infinity);
  let [quoted, inCode] = [false, false];
  return prose.map((line) => {
    quoted = line.trim() !== '' && (quoted || /^\s*>/.test(line));
    inCode = (inCode || /^\s*<(?:pre|code|blockquote)\b/i.test(line)) && !/<\/(?:pre|code|blockquote)>/i.test(line);
    const marked = quoted || Boolean(LEAD.exec(line)?.[0].trim());
    return indentOf(line) - margin + (inCode ? CODE_DEPTH : Number(marked));
  });
}

function markdownReview({ name, prose, headings }: Markdown): ReviewFile {
  const findings: WrittenFinding[] = [];
  const confirmations: string[] = [];
  const verdicts: WrittenVerdict[] = [];
  const depths = depthsOf(prose);
  /** What the lines that follow belong to. */
  let within: WrittenFinding | 'confirmations' | 'verdict' | undefined;
  let openField: Exclude<keyof WrittenFinding, 'n' | 'title'> | undefined;

  for (const [index, line] of prose.entries()) {
    // What is quoted is not the reviewer's own word.
    const text = /^\s*>/.test(line)
      ? ''
      : line
          .replace(LEAD, '')
          .replace(/^#+|\*\*|(?<!\S)__|__(?=:|\s|$)/g, '')
          .replace(/\s+/g, ' ')
          .trim();
    if (text === '') openField = undefined;
    else if (!opens(text, index + 1)) continues(text, index + 1, headings.has(index));
  }
  const last = standing(verdicts);
  const verdict = verdictIn(last?.text);
  if (verdict) return { verdict, findings, confirmations };
  const place = last
    ? `${name}:${last.line}: the last verdict is not just one of these`
    : `${name} has no verdict outside a fence or an indented example`;
  throw new WitnessError('invalid-input', `${place}. End it with "Verdict: " and one of ${VERDICTS.join(', ')}.`);

  function opens(text: string, line: number): boolean {
    const [finding, verdict, confirmation] = [FINDING.exec(text), VERDICT.exec(text), CONFIRMATION.exec(text)];
    if (finding) {
      const empty = { severity: null, code: null, evidence: null, criterion: null, conflict: null };
      within = { n: finding[1] ? Number(finding[1]) : undefined, title: finding[2] || text, ...empty };
      findings.push(within);
    } else if (verdict) {
      verdicts.push({ line, text: verdict[1] ?? '', depth: depths[line - 1] ?? 0 });
      within = verdict[1] ? undefined : 'verdict';
    } else if (confirmation) {
      within = 'confirmations';
      confirm(confirmation[1] ?? '');
    } else return false;
    openField = undefined;
    return true;
  }

  function continues(text: string, line: number, isHeading: boolean): void {
    const [, label = '', value = ''] = /^([A-Za-z ]{1,20}?) ?: ?(.*)/.exec(text) ?? [];
    const field = FIELDS.get(label.toLowerCase());
    if (within === 'verdict') {
      verdicts.push({ depth: 0, ...verdicts.pop(), line, text });
      within = undefined;
    } else if (typeof within === 'object' && field) {
      [within[field], openField] = [value, field];
    } else if (
      STARTS_WITH_ID.test(/^(?:\[x\] |[✓✔✅]\ufe0f? ?)(.*)/i.exec(text)?.[1] ?? '') ||
      /^AC-[\w.-]+ ?[:—–-]? (?:[✓✔✅]\ufe0f? ?)?confirmed\b/i.test(text)
    ) {
      confirm(text);
    } else if (
      within === 'confirmations' &&
      (STARTS_WITH_ID.test(text) || field === 'criterion' || /^(?:AC|criterion)$/i.test(label))
    ) {
      confirm(STARTS_WITH_ID.test(text) ? text : value);
    } else if (isHeading) {
      within = undefined;
    } else if (typeof within === 'object' && openField) {
      within[openField] = `${within[openField]} ${text}`.trim();
    } else if (field === 'severity') {
      // A finding that is not read would look like none.
      throw new WitnessError(
        'invalid-input',
        `${name}:${line}: this belongs to no finding. Begin each with "Finding #N — title".`,
      );
    }
  }

  /** Takes the ids that the text begins with, unless the words right after them take that back. */
  function confirm(text: string): void {
    const [ours = ''] = /^(?:[^\p{L}]|x\]|AC-[\w.-]+|and )*/iu.exec(text) ?? [];
    const [tools = ''] = TOOLS_IDS.exec(text.slice(0, 100_000)) ?? [];
    const [ids, found] = /AC-/i.test(ours) ? [ours, ours.match(CRITERION)] : [tools, tools.match(TOOLS_ID)];
    const next = text
      .slice(ids.length)
      .replace(/^[\s:—–(-]+/, '')
      .split(' ', 2);
    // A scenario's name may well say "not".
    if (!DENIAL.test([ids.replace(/`[^`]* \/ [^`]*`/g, ''), ...next].join(' ')))
      for (const id of found ?? []) confirmations.push(id.replace(/^`|`$/g, '').toUpperCase());
  }
}
