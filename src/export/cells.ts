// The cells of a CSV row (RFC 4180).

/** What spreadsheets take for the start of a formula, in full-width forms too. */
const FORMULA = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;

/** Text stays text, and what is neither text, a number nor a truth value is an empty cell. */
export function cells(values: unknown[]): string {
  return values
    .map((value) =>
      typeof value === 'string'
        ? cell(value)
        : typeof value === 'number' || typeof value === 'boolean'
          ? String(value)
          : '',
    )
    .join(',');
}

/** It quotes more than RFC 4180 needs, since some spreadsheets split at semicolons and tabs as well. */
function cell(text: string): string {
  const shown = FORMULA.test(text) ? `'${text}` : text;
  return /^[\w./:-]*$/.test(shown) ? shown : `"${shown.replaceAll('"', '""')}"`;
}
