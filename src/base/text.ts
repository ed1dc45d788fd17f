import { WitnessError } from '../../ledger/errors.js';

/** With its BOM, if it has one. */
export function utf8Text(name: string, bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    const text = Buffer.from(bytes).toString();
    throw new WitnessError(
      'invalid-input',
      `${placeIn(name, text, text.indexOf('\ufffd'))}: the file is not UTF-8. Save it as UTF-8.`,
    );
  }
}

/** `name:line:column` */
export function placeIn(name: string, text: string, offset: number): string {
  const lines = text.slice(0, Math.max(0, offset)).split(/\r\n|\r|\n/);
  return `${name}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
}

/** A regular expression that matches just this text. */
export const literally = (text: string) => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
