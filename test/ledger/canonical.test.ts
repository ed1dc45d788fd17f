import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonicalJson } from '../../ledger/index.js';

/** RFC 8785 to the letter, and slow. */
function reference(value) {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(reference)}]`;
  const members = Object.keys(value)
    .sort()
    .map((key) => `${JSON.stringify(key)}:${reference(value[key])}`);
  return `{${members}}`;
}

// RFC 8785, appendix B.
test.each([
  ['0000000000000000', '0'],
  ['8000000000000000', '0'],
  ['0000000000000001', '5e-324'],
  ['7fefffffffffffff', '1.7976931348623157e+308'],
  ['4340000000000000', '9007199254740992'],
  ['4430000000000000', '295147905179352830000'],
  ['44b52d02c7e14af5', '9.999999999999997e+22'],
  ['44b52d02c7e14af6', '1e+23'],
  ['444b1ae4d6e2ef4f', '999999999999999900000'],
  ['444b1ae4d6e2ef50', '1e+21'],
  ['3eb0c6f7a0b5ed8c', '9.999999999999997e-7'],
  ['3eb0c6f7a0b5ed8d', '0.000001'],
  ['41b3de4355555555', '333333333.3333333'],
])('the double %s is %s, with keys in order or not', (bits, text) => {
  const number = Buffer.from(bits, 'hex').readDoubleBE();
  expect(canonicalJson(number)).toBe(text);
  expect(canonicalJson({ b: number, a: 0 })).toBe(`{"a":0,"b":${text}}`);
});

test('keys sort by UTF-16 code units, as in section 3.2.3', () => {
  const sorted = ['\r', '1', '\u0080', '\u00f6', '\u20ac', '\ud83d\ude00', '\ufb33'];
  const value = Object.fromEntries(sorted.toReversed().map((key) => [key, 0]));
  expect(canonicalJson(value)).toBe(`{${sorted.map((key) => `${JSON.stringify(key)}:0`)}}`);
});

test('any JSON value has the form that the RFC gives it, also once it is in order', () => {
  const keys = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('9', '10', '-1', '__proto__', 'constructor'));
  const values = fc.oneof(fc.jsonValue(), fc.dictionary(keys, fc.dictionary(keys, fc.jsonValue({ maxDepth: 1 }))));
  fc.assert(
    fc.property(values, (value) => {
      const expected = reference(value);
      expect(canonicalJson(value)).toBe(expected);
      expect(canonicalJson(JSON.parse(expected))).toBe(expected);
    }),
    { numRuns: 300 },
  );
});

test('a shared object is no cycle, and what has no canonical form is refused', () => {
  const shared = { x: 1 };
  expect(canonicalJson({ 'a.tsx': shared, 'a.ts': shared })).toBe('{"a.ts":{"x":1},"a.tsx":{"x":1}}');
  expect(() => canonicalJson({ toJSON: 1, a: 2 })).toThrow('toJSON');
  expect(() => canonicalJson([Number.NaN])).toThrow('NaN');
  expect(() => canonicalJson(JSON.parse('['.repeat(65) + ']'.repeat(65)))).toThrow('limit of 64');
});
