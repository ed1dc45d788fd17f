// What stands within a line of Markdown. Each function is linear, since a line may be megabytes long.

/** The text with `fill` in place of each code span's characters, backticks included, so that positions stay. */
export function withoutCode(text: string, fill = '\ufffc'): string {
  let [kept, at] = ['', 0];
  for (const { start, end } of codeSpans(text))
    [kept, at] = [kept + text.slice(at, start) + fill.repeat(end - start), end];
  return kept + text.slice(at);
}

/** A span ends at the next run of as many backticks. */
export function codeSpans(text: string): { start: number; end: number; code: string }[] {
  if (!text.includes('`')) return [];
  const runs: { at: number; length: number; closer?: number }[] = [];
  const last = new Map<number, (typeof runs)[number]>();
  for (const { index, 0: ticks } of text.matchAll(/`+/g)) {
    const [run, before] = [{ at: index, length: ticks.length }, last.get(ticks.length)];
    if (before) before.closer = index;
    last.set(run.length, run);
    runs.push(run);
  }
  const spans: ReturnType<typeof codeSpans> = [];
  for (const { at, length, closer } of runs) {
    if (closer !== undefined && at >= (spans.at(-1)?.end ?? 0))
      spans.push({ start: at, end: closer + length, code: text.slice(at + length, closer).trim() });
  }
  return spans;
}

/** Splits `text` where `separator` matches in `masked`, which is as long. */
export function splitWhere(text: string, masked: string, separator: RegExp): string[] {
  const parts: string[] = [];
  let at = 0;
  for (const { index, 0: found } of masked.matchAll(separator)) {
    parts.push(text.slice(at, index));
    at = index + found.length;
  }
  return [...parts, text.slice(at)];
}

/** Without white space and these characters at its ends. A pattern that ends in `+$` would be quadratic. */
export function trimmed(text: string, leading: string, trailing = leading): string {
  const goes = (at: number, set: string) => set.includes(text.charAt(at)) || text.charAt(at).trim() === '';
  let [start, end] = [0, text.length];
  while (start < end && goes(start, leading)) start++;
  while (end > start && goes(end - 1, trailing)) end--;
  return text.slice(start, end);
}

export function cellsOf(row: string): string[] {
  const inner = trimmed(row, '>').replace(/^\||(?<!\\)\|$/g, '');
  return splitWhere(inner, withoutCode(inner), /(?<!\\)\|/g).map((cell) => cell.trim().replaceAll('\\|', '|'));
}

/** The row of dashes under a table's header. */
export function isTableRule(line: string): boolean {
  return /^[\s>|:-]+$/.test(line) && line.includes('|') && line.includes('-');
}
