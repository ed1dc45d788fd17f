// The cells of a CSV row (RFC 4180).

/** What spreadsheets take for the start of a formula, in full-width forms too. */
const FORMULA = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;

/** Text stays text, and what is neither text, a number nor a truth value is an empty cell. */
export function cells(values: unknown[]): string {
  return values.map(cell).join(',');
}

/** It quotes more than RFC 4180 needs, since some spreadsheets split at semicolons and tabs as well. */
function cell(value: unknown): string {
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  if (typeof value !== 'string') return '';
  const shown = FORMULA.test(value) ? `'${value}` : value;
  return /^[\w./:-]*$/.test(shown) ? shown : `"${shown.replaceAll('"', '""')}"`;
}
