// Reads a person's keywords in a prompt. To miss one costs a second try; to imagine one opens a gate.

/** What may stand beside the keyword in its clause. */
const FILLER = new Set(
  'ok okay yes yep sure great good fine lgtm thanks please the this that it its is spec plan all now hereby and so go ahead on continue proceed'.split(
    ' ',
  ),
);
const DOUBT =
  /\?|n['’]t\b|\b(?:not|no|never|nope|if|once|when|until|unless|after|before|but|except|provided|pending|wait|maybe|almost|kidding|cannot)\b/i;

/** Without fences, quoted lines, and what stands between quotation marks or backticks. */
function ownWords(prompt: string): string {
  return prompt
    .replace(/(```|~~~)[\s\S]*?(?:\1|$)/g, '¤')
    .replace(/^(?:[ \t]*>| {4}|\t).*/gm, '¤')
    .replace(/`[^`]*`|"[^"]*"|[“„][^”“]*[”“]|[«»][^«»]*[»«]|(?<!\p{L})['‘][^'’]*['’](?!\p{L})/gu, '¤')
    .trim();
}

/** The keyword must be a clause of its own, at the start or the end of a prompt that has no doubt in it. */
export function saysApproved(prompt: string, keywords: string[]): boolean {
  if (prompt.length > 2000) return false;
  const text = ownWords(prompt).toLowerCase();
  const sentences = text.split(/[.!\n]+/).filter((sentence) => sentence.trim() !== '');
  const clauses = [sentences[0], sentences.at(-1)].flatMap((sentence) => sentence?.split(/[,;—–]| - /) ?? []);
  const isJust = (clause: string, keyword: string) => {
    const rest = ` ${clause.replace(/[^\p{L}\p{N}¤:[\]\s]/gu, '').replace(/\s+/g, ' ')} `.split(
      ` ${keyword.toLowerCase()} `,
    );
    return (
      rest.length === 2 &&
      rest
        .join(' ')
        .split(' ')
        .every((word) => word === '' || FILLER.has(word))
    );
  };
  // What follows "he wrote:" is a quotation too.
  return (
    !DOUBT.test(text) &&
    !/:\s*\n/.test(text) &&
    clauses.some((clause) => keywords.some((keyword) => isJust(clause, keyword)))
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
