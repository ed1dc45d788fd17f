import { findNodeAtLocation, type JSONPath, parseTree, printParseErrorCode, visit } from 'jsonc-parser';
import * as v from 'valibot';
import { MAX_DEPTH } from '../../../ledger/canonical.js';
import { isConflictMarker } from '../../../ledger/entry.js';
import { WitnessError } from '../../../ledger/errors.js';
import { placeIn, utf8Text } from '../text.js';
import { closest } from '../wording.js';

export const JSONC = { allowTrailingComma: true };

/** Where valibot's object, record, array and optional schemas keep the ones inside them. */
interface Nesting extends v.GenericSchema {
  entries?: Record<string, Nesting>;
  value?: Nesting;
  item?: Nesting;
  wrapped?: Nesting;
}

/** A JSON file as people keep it: it may have a BOM, CRLF, comments and trailing commas. */
export class JsonDocument {
  readonly name: string;
  /** With a space in place of a BOM, so that offsets hold. */
  readonly text: string;
  readonly hasBom: boolean;
  readonly value: unknown;
  /** Set where a key stands twice in one object. `value` has the later one. */
  repeatedKey: WitnessError | undefined;

  constructor(name: string, bytes: Uint8Array) {
    this.name = name;
    const text = utf8Text(name, bytes);
    this.hasBom = text.startsWith('\ufeff');
    this.text = this.hasBom ? ` ${text.slice(1)}` : text;
    this.value = parseIfPlain(this.text) ?? this.#parse();
  }

  /** An error that points at the value at `path`, or at the nearest thing around it. */
  error(path: JSONPath, message: string, code: 'invalid-input' | 'limit' = 'invalid-input'): WitnessError {
    const tree = parseTree(this.text, [], JSONC);
    let node = tree && findNodeAtLocation(tree, path);
    for (let depth = path.length - 1; tree && !node && depth >= 0; depth--)
      node = findNodeAtLocation(tree, path.slice(0, depth));
    return this.#errorAt((node?.parent?.type === 'property' ? node.parent : node)?.offset ?? 0, message, code);
  }

  /** Checks `value`, which stands at `path`. */
  check<S extends v.GenericSchema>(schema: S, value: unknown = this.value, path: JSONPath = []): v.InferOutput<S> {
    const result = v.safeParse(schema, value, { abortEarly: true });
    if (result.success) return result.output;
    const [issue] = result.issues;
    throw this.error([...path, ...pathOf(issue)], describeIssue(issue));
  }

  /** Like `check`, for what people write: a key that is repeated, or neither known nor a `_` note, is an error. */
  checkKeys<S extends v.GenericSchema>(schema: S, value: unknown = this.value, path: JSONPath = []): v.InferOutput<S> {
    if (this.repeatedKey) throw this.repeatedKey;
    this.#refuseUnknownKeys(schema, value, path);
    return this.check(schema, value, path);
  }

  #refuseUnknownKeys(schema: Nesting, value: unknown, path: JSONPath): void {
    const { entries, item, wrapped, value: member } = schema;
    if (wrapped) this.#refuseUnknownKeys(wrapped, value, path);
    if (item && Array.isArray(value)) {
      for (const [index, one] of value.entries()) this.#refuseUnknownKeys(item, one, [...path, index]);
    }
    if (!entries && !member) return;
    if (typeof value !== 'object' || value === null || Array.isArray(value)) {
      throw this.error(path, 'expected an object here, in { }');
    }
    for (const key in value) {
      if (member && key.startsWith('_')) Reflect.deleteProperty(value, key);
      const known = entries && Object.hasOwn(entries, key) ? entries[key] : member;
      const inner = (value as Record<string, unknown>)[key];
      if (known) {
        if (typeof inner === 'object') this.#refuseUnknownKeys(known, inner, [...path, key]);
      } else if (!key.startsWith('_')) {
        const names = Object.keys(entries ?? {});
        const meant = closest(key, names);
        const advice = meant ? `Did you mean "${meant}"?` : `Known keys: ${names.join(', ')}. Notes start with _.`;
        throw this.error([...path, key], `unknown key ${JSON.stringify(key)}. ${advice}`);
      }
    }
  }

  #parse(): unknown {
    const top: unknown[] = [];
    const open: (unknown[] | Record<string, unknown>)[] = [top];
    let key = '';
    const put = (value: unknown) => {
      const parent = open.at(-1) ?? top;
      if (Array.isArray(parent)) parent.push(value);
      else parent[key] = value;
    };
    const begin = (container: unknown[] | Record<string, unknown>, offset: number) => {
      if (open.length > MAX_DEPTH) throw this.#errorAt(offset, `nested deeper than the limit of ${MAX_DEPTH}`, 'limit');
      put(container);
      open.push(container);
    };
    const visitor: Parameters<typeof visit>[1] = {
      onObjectBegin: (offset) => begin(Object.create(null), offset),
      onArrayBegin: (offset) => begin([], offset),
      onObjectEnd: () => void open.pop(),
      onArrayEnd: () => void open.pop(),
      onLiteralValue: put,
      onObjectProperty: (name, offset) => {
        if (name in (open.at(-1) ?? {}))
          this.repeatedKey ??= this.#errorAt(offset, `the key ${JSON.stringify(name)} stands twice in one object`);
        key = name;
      },
      onError: (code, offset) => {
        throw this.#syntaxError(printParseErrorCode(code), offset);
      },
    };
    visit(this.text, visitor, JSONC);
    return top[0];
  }

  #syntaxError(code: string, offset: number): WitnessError {
    const conflict = [...this.text.matchAll(/^[<=>|]{7}.*/gm)].find(([line]) => isConflictMarker(line));
    if (conflict)
      return this.#errorAt(
        conflict.index,
        'a merge conflict marker. Run `witness resolve` for the fix list or the manifest, and settle any other file by hand.',
      );
    if (this.text.trim() === '') return this.#errorAt(0, 'the file is empty. Restore it from Git, or delete it.');
    const words = code.replace(/(?<=.)[A-Z]/g, ' $&').toLowerCase();
    const found = this.text[offset] ?? '';
    let hint = '';
    if (/['“”‘’]/.test(found)) hint = '. Strings take straight double quotes';
    else if (/[\u00a0\u2000-\u200b\u3000\ufeff]/.test(found))
      hint = '. There is an invisible character or a special space here';
    else if (code === 'InvalidEscapeCharacter') hint = '. Write a backslash as \\\\';
    return this.#errorAt(offset, `not valid JSON: ${words}${hint}`);
  }

  #errorAt(offset: number, message: string, code: 'invalid-input' | 'limit' = 'invalid-input'): WitnessError {
    return new WitnessError(code, `${placeIn(this.name, this.text, offset)}: ${message}`);
  }
}

/** Matches once for each key, and now and then in a string as well. */
const KEY_ENDS = /"(?<![^\\]\\")\s*:/g;

/** The quick way, for plain JSON. That it has a key for each thing that looks like one shows that none stands twice. */
function parseIfPlain(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    let keys = keysIn(value, 1);
    for (KEY_ENDS.lastIndex = 0; KEY_ENDS.test(text); ) keys--;
    return keys === 0 ? value : undefined;
  } catch {
    return undefined;
  }
}

/** NaN past the limit of nesting. */
function keysIn(value: unknown, depth: number): number {
  if (typeof value !== 'object' || value === null) return 0;
  if (depth > MAX_DEPTH) return Number.NaN;
  let keys = 0;
  if (Array.isArray(value)) for (const item of value) keys += keysIn(item, depth + 1);
  else for (const key in value) keys += 1 + keysIn((value as Record<string, unknown>)[key], depth + 1);
  return keys;
}

function pathOf(issue: v.BaseIssue<unknown>): JSONPath {
  return (issue.path ?? []).map((step) => step.key as string | number);
}

export function describeIssue(issue: v.BaseIssue<unknown>): string {
  const key = pathOf(issue).findLast((step) => typeof step === 'string');
  const subject = key === undefined ? 'the value' : JSON.stringify(key);
  // A schema's own message is worded to follow the key. Valibot's would quote the value, which may be a secret.
  if (!issue.message.startsWith('Invalid ')) return `${subject} ${issue.message}`;
  return issue.received === 'undefined' ? `${subject} is missing` : `${subject} must be of type ${issue.expected}`;
}
