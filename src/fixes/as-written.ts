// The schemas of a fix take a third of the time that `verify` has for 10,000 of them. An entry just as we write it needs
// none: they would accept it and change nothing. Any other goes to them, so no error is worded here.
import { MAX_MARKER_BYTES } from '../base/limits.js';
import { normalizePath } from '../base/paths.js';

type Tests = Map<string, (value: unknown) => boolean>;

const isString = (value: unknown) => typeof value === 'string';
const isText = (value: unknown) => typeof value === 'string' && value.trim() !== '';
const isFlag = (value: unknown) => typeof value === 'boolean';
const isPath = (value: unknown) => isText(value) && normalizePath(String(value)) === value;

export const AS_WRITTEN: Tests = new Map([
  ['id', isText],
  ['desc', isString],
  ['file', isPath],
  ['marker', (value) => isText(value) && String(value).length < MAX_MARKER_BYTES / 3],
  ['word', isFlag],
  ['commit', isText],
  ['tracked', isFlag],
  ['changedIn', isText],
  ['amended', isText],
  ['patch', (value) => typeof value === 'string' && /^[0-9a-f]{32}$/.test(value)],
]);

export const AS_SIGNED: Tests = new Map([
  ...AS_WRITTEN,
  ['sha256', isString],
  ['markerVerified', isFlag],
  ['marker', (value) => value === '' || AS_WRITTEN.get('marker')?.(value) === true],
  [
    'otherFiles',
    (value) =>
      Array.isArray(value) &&
      value.every((one) => isPath(one?.file) && isString(one.sha256) && Object.keys(one).length === 2),
  ],
]);

export function isAsWritten(item: unknown, tests: Tests): item is object {
  if (typeof item !== 'object' || item === null || !('id' in item && 'desc' in item && 'file' in item)) return false;
  for (const key in item) if (!tests.get(key)?.((item as Record<string, unknown>)[key])) return false;
  return true;
}
