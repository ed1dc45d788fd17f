const WORD = /[\w$\x80-\xff]/;

const OPERATOR_PAIRS = new Set(
  '++ -- && || == != <= >= += -= *= /= %= &= |= ^= << >> ** // /* */ ?? ?. => -> :: := ..'.split(' '),
);

export function isWordCharacter(character: string | undefined): boolean {
  return character !== undefined && WORD.test(character);
}

/** Whether two characters belong to one token when nothing stands between them. */
export function fuse(left: string | undefined, right: string | undefined): boolean {
  return (isWordCharacter(left) && isWordCharacter(right)) || OPERATOR_PAIRS.has(`${left}${right}`);
}

/** Whether `position` lies between two tokens, and not within a name, a number or an operator. */
export function isBoundary(text: string, position: number): boolean {
  if (fuse(text[position - 1], text[position])) return false;
  const isDigit = (offset: number) => /\d/.test(text[position + offset] ?? '');
  return !(
    (text[position] === '.' && isDigit(-1) && isDigit(1)) ||
    (text[position - 1] === '.' && isDigit(-2) && isDigit(0))
  );
}

/** The word that ends before `position`, spaces aside. */
export function wordBefore(text: string, position: number): string {
  return /[\w$]*$/.exec(text.slice(Math.max(0, position - 200), position).trimEnd())?.[0] ?? '';
}
