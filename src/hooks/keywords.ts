// Reads a person's keywords in a prompt. To miss one costs a second try; to imagine one opens a gate.

/** What may stand beside the keyword in its clause. */
const FILLER = new Set(
  'ok okay yes yep sure great good fine lgtm thanks please the this that it its is spec plan all now hereby and so go ahead on continue proceed looks nice perfect to me implement start'.split(
    ' ',
  ),
);
const DOUBT =
  /\?|n['’]t\b|\b(?:not|no|never|nope|if|once|when|until|unless|after|before|but|except|provided|pending|wait|maybe|almost|kidding|cannot)\b/i;

/** Without fences, quoted lines, list items, and what stands between quotation marks or backticks. */
function ownWords(prompt: string): string {
  return prompt
    .replace(/(```|~~~)[\s\S]*?(?:\1|$)/g, '¤')
    .replace(/^(?:[ \t]*(?:>|[-*+•] |\d+[.)] )| {4}|\t).*/gm, '¤')
    .replace(/`[^`]*`|"[^"]*"|[“„][^”“]*[”“]|[«»][^«»]*[»«]|(?<!\p{L})['‘][^'’]*['’](?!\p{L})/gu, '¤')
    .trim();
}

/** Whether the keyword is a clause with only filler before it. In "draft, approved, rejected" it is an item of a list. */
function opensWith(sentence: string, keyword: string): boolean {
  const spaced = sentence
    .replace(/[;—–]| - /g, ' ; ')
    .replaceAll(',', ' , ')
    .replace(/[^\p{L}\p{N}¤:;,[\]\s]/gu, '')
    .replace(/\s+/g, ' ');
  const [before = '', after] = ` ${spaced} `.split(` ${keyword.toLowerCase()} `);
  const rest = /^[^,;]*(?:, \S*)?/.exec(after ?? '')?.[0];
  return after !== undefined && `${before} ${rest}`.split(/[ ,;]+/).every((word) => word === '' || FILLER.has(word));
}

/** The keyword must open the first or the last sentence of a prompt that has no doubt in it. */
export function saysApproved(prompt: string, keywords: string[]): boolean {
  if (prompt.length > 2000) return false;
  const text = ownWords(prompt).toLowerCase();
  const sentences = text.split(/[.!\n]+/).filter((sentence) => sentence.trim() !== '');
  // What follows "he wrote:" is a quotation too.
  return (
    !DOUBT.test(text) &&
    !/:\s*\n/.test(text) &&
    [sentences[0], sentences.at(-1)].some((sentence = '') => keywords.some((keyword) => opensWith(sentence, keyword)))
  );
}

/** The reason, where the prompt is one line that begins with the keyword. */
export function overrideReason(prompt: string, keywords: string[]): string | undefined {
  const line = prompt.trim();
  const keyword = keywords.find((word) => line.toLowerCase().startsWith(word.toLowerCase()));
  return keyword === undefined || line.endsWith('?')
    ? undefined
    : /^(?::\s*|\s+)(\S.*)$/.exec(line.slice(keyword.length))?.[1];
}
