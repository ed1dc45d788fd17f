import { WitnessError } from '../../ledger/errors.js';

const MIB = 1024 * 1024;

export const MAX_FIXES = 100_000;
export const MAX_MARKER_BYTES = 16 * 1024;

export interface SizeLimit {
  bytes: number;
  of: string;
}

export const DOCUMENT_LIMIT: SizeLimit = { bytes: 64 * MIB, of: 'a fix list, config or manifest' };
export const SOURCE_LIMIT: SizeLimit = { bytes: 256 * MIB, of: 'a witnessed file' };
export const ARCHIVE_LIMIT: SizeLimit = { bytes: 2048 * MIB, of: 'an unpacked archive' };
export const MAX_ARCHIVE_ENTRIES = 200_000;
export const MAX_ARCHIVE_DEPTH = 3;

export const MARKDOWN_LIMIT: SizeLimit = { bytes: 16 * MIB, of: 'a Markdown file' };
export const MAX_OUTPUT_BYTES = 16 * MIB;

export function tooLarge(name: string, limit: SizeLimit): WitnessError {
  return new WitnessError('limit', `${name} is larger than the limit of ${limit.bytes / MIB} MiB for ${limit.of}`);
}
