import { hash } from 'node:crypto';
import { canonicalize } from 'json-canonicalize';
import { WitnessError } from './errors.js';

export const MAX_DEPTH = 64;

export function sha256(data: string | Uint8Array): string {
  return hash('sha256', data, 'hex');
}

/** The RFC 8785 form of a JSON value. Keys whose value is undefined are left out. */
export function canonicalJson(value: unknown): string {
  const shape = { ordered: true, hasToJson: false };
  survey(value, 1, shape);
  // Once keys are in order the RFC's form is JSON.stringify's, at a tenth of the cost. We store them in order.
  if (shape.ordered) return JSON.stringify(value);
  // json-canonicalize stops sorting below such a key.
  if (shape.hasToJson) throw new WitnessError('invalid-input', 'a key named "toJSON" cannot be signed; rename it');
  // The copy has no shared objects, which json-canonicalize takes for cycles.
  return canonicalize(JSON.parse(JSON.stringify(value)));
}

function survey(value: unknown, depth: number, shape: { ordered: boolean; hasToJson: boolean }): void {
  if (typeof value === 'number' && !Number.isFinite(value)) {
    throw new WitnessError('invalid-input', `${value} has no form in JSON`);
  }
  if (typeof value !== 'object' || value === null) return;
  if (depth > MAX_DEPTH) throw new WitnessError('limit', `JSON is nested deeper than the limit of ${MAX_DEPTH}`);
  if (Array.isArray(value)) {
    for (const item of value) survey(item, depth + 1, shape);
    return;
  }
  let previous = '';
  for (const key in value) {
    if (key < previous) shape.ordered = false;
    if (key === 'toJSON') shape.hasToJson = true;
    previous = key;
    const member = (value as Record<string, unknown>)[key];
    if (typeof member !== 'string') survey(member, depth + 1, shape);
  }
}

/** Orders strings by UTF-16 code units, as RFC 8785 orders keys. */
export function byCodeUnits(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}
