const FILLER = new Set(
  `the and for with that this these those from into onto than then when given while where which who are was were been has
  have had its their they them our your his her not all any each every must shall should will would can could may also
  system user users app application service feature use uses used using via per after before within about want need add`.split(
    /\s+/,
  ),
);

/** What a text is about: its words without fillers and endings. Those of `orderTotal` and `ORDER_TOTAL` count singly. */
export function stemsOf(text: string): string[] {
  const words =
    text
      .replace(/(\p{Ll})(?=\p{Lu})/gu, '$1 ')
      .toLowerCase()
      .match(/\p{L}{3,40}/gu) ?? [];
  return words
    .filter((word) => !FILLER.has(word))
    .map((word) =>
      word
        .replace(/(?<=...)(?:i?e[sd]|ing|ions?|(?<!s)s|[ey])$/, '')
        .replace(/(.)\1$/, '$1')
        .slice(0, 6),
    );
}

const TOKEN = /\w(?:[\w./-]{0,200}\w)?/g;

/** The names in a text, in lower case: each whole, without its leading folders, and in its parts. */
export function* namesIn(text: string): Generator<string, void> {
  for (const token of new Set(text.toLowerCase().match(TOKEN))) {
    yield token;
    if (!/[./-]/.test(token)) continue;
    for (let at = token.indexOf('/'); at >= 0; at = token.indexOf('/', at + 1)) yield token.slice(at + 1);
    yield* token.split(/[./]/);
    yield* token.split(/[./-]/);
  }
}
