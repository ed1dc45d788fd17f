// Edits that change nothing but what they add or remove: comments, notes, spacing and line endings all stay.
// jsonc-parser's `modify` reformats neighbours, moves comments and parses the whole text for each edit.
import { applyEdits, type Edit, findNodeAtLocation, type JSONPath, type Node, parseTree } from 'jsonc-parser';
import { groupBy } from '../collections.js';
import { JSONC, type JsonDocument } from './document.js';

/** Each kind can end in one place only, or a search for a comma would backtrack into a comment that has one. */
const COMMENT = String.raw`//[^\r\n]*(?![^\r\n])|/\*(?:[^*]|\*(?!/))*\*/`;
const NEXT_COMMA = new RegExp(String.raw`(?:\s|${COMMENT})*,`, 'y');
const REST_OF_LINE = new RegExp(String.raw`(?:[ \t]*(?:${COMMENT}))*`, 'y');

export type Members = Record<string, unknown>;

export interface ArrayChanges {
  /** New items, as text, each to stand before the item at `index`. */
  insert?: { index: number; text: string }[];
  /** Members to set, or to remove where undefined, in the object at `index`. */
  update?: { index: number; members: Members }[];
  /** Text to stand in place of the item at `index`; without text the item goes. */
  replace?: { index: number; text?: string }[];
}

export class JsonEditor {
  readonly #document: JsonDocument;
  readonly #eol: string;
  readonly #unit: string;
  #text: string;

  constructor(document: JsonDocument) {
    this.#document = document;
    this.#text = document.text;
    this.#eol = document.text.includes('\r\n') ? '\r\n' : '\n';
    this.#unit = /^[ \t]+(?=["{])/m.exec(document.text.trimStart())?.[0] ?? '  ';
  }

  get text(): string {
    return this.#document.hasBom ? `\ufeff${this.#text.slice(1)}` : this.#text;
  }

  has(key: string): boolean {
    return findNodeAtLocation(treeOf(this.#text), [key]) !== undefined;
  }

  /** A value as text in this file's style, not yet indented to its place. */
  format(value: unknown): string {
    return JSON.stringify(value, null, this.#unit);
  }

  /** The items of an array as text for another file, each with the comment lines above it. */
  items(path: JSONPath): { text: string; comments: string }[] {
    const array = this.#node(path);
    return (array.children ?? []).map((item, index) => {
      const outdent = (text: string) =>
        text.replaceAll(`\n${indentAt(this.#text, item.offset)}`, '\n').replaceAll('\r', '');
      const comments = outdent(this.#text.slice(slotOf(this.#text, array, index), item.offset)).trimStart();
      return { comments, text: outdent(this.#text.slice(item.offset, endOf(item))) };
    });
  }

  changeArray(path: JSONPath, { insert = [], update = [], replace = [] }: ArrayChanges): this {
    const updates = new Map(update.map(({ index, members }) => [index, members]));
    const replacements = new Map(replace.map(({ index, text }) => [index, text]));
    const rewrites = (this.#node(path).children ?? []).flatMap(({ offset, length }, index): Edit[] => {
      const indent = indentAt(this.#text, offset);
      const members = updates.get(index);
      const text = replacements.get(index);
      if (text !== undefined) return [{ offset, length, content: this.#indented(text, indent) }];
      if (!members) return [];
      const edited = this.#withMembers(indent + this.#text.slice(offset, offset + length), members);
      return [{ offset, length, content: edited.slice(indent.length) }];
    });
    this.#text = applyEdits(this.#text, rewrites);
    this.#text = this.#inserted(this.#text, this.#node(path), insert);

    const removals = replace.filter(({ text }) => text === undefined).sort((a, b) => b.index - a.index);
    for (const { index } of removals) {
      const shift = insert.filter((item) => item.index <= index).length;
      this.#text = removed(this.#text, this.#node(path), index + shift);
    }
    return this;
  }

  /** Cuts these items out of an array. Each comes back as a file's text, with the comments above it and on its last line. */
  takeItems(path: JSONPath, indexes: number[]): string[] {
    const [text, array] = [this.#text, this.#node(path)];
    const cuts = indexes.flatMap((index) => {
      const item = array.children?.[index];
      if (!item) return [];
      const [offset, end] = [slotOf(text, array, index), slotOf(text, array, index + 1)];
      const comma = matchEnd(NEXT_COMMA, text, endOf(item));
      const whole = comma ? text.slice(offset, comma - 1) + text.slice(comma, end) : text.slice(offset, end);
      const taken = whole.replaceAll(`\n${indentAt(text, item.offset)}`, '\n').trim() + this.#eol;
      return { offset, length: end - offset, taken };
    });
    // One pass, where applyEdits would copy the text for each.
    const starts = [0, ...cuts.map(endOf)];
    this.#text = starts.map((start, at) => text.slice(start, cuts[at]?.offset)).join('');

    const left = this.#node(path);
    const last = left.children?.at(-1);
    const comma =
      last && indexes.includes((array.children?.length ?? 0) - 1) && matchEnd(NEXT_COMMA, this.#text, endOf(last));
    const blank = matchEnd(/\s*\]/y, this.#text, left.offset + 1);
    if (comma) this.#text = this.#text.slice(0, comma - 1) + this.#text.slice(comma);
    else if (blank) this.#text = this.#text.slice(0, left.offset + 1) + this.#text.slice(blank - 1);
    return cuts.map(({ taken }) => taken);
  }

  /** Makes the top value the member `key` of a new object. */
  wrap(key: string): this {
    const top = this.#node([]);
    const member = `${JSON.stringify(key)}: ${this.#text.slice(top.offset, endOf(top)).replaceAll('\n', `\n${this.#unit}`)}`;
    const content = `{${this.#eol}${this.#unit}${member}${this.#eol}}`;
    this.#text = applyEdits(this.#text, [{ offset: top.offset, length: top.length, content }]);
    return this;
  }

  /** Sets members of the top object, or removes those that are undefined. */
  setMembers(members: Members): this {
    this.#text = this.#withMembers(this.#text, members);
    return this;
  }

  #node(path: JSONPath): Node {
    const node = findNodeAtLocation(treeOf(this.#text), path);
    if (!node) throw new Error(`${this.#document.name} has nothing at ${path.join('.')}`);
    return node;
  }

  #indented(text: string, indent: string): string {
    return text.replaceAll('\n', this.#eol + indent);
  }

  #withMembers(original: string, members: Members): string {
    let text = original;
    for (const [key, value] of Object.entries(members)) {
      const object = treeOf(text);
      const properties = object.children ?? [];
      const index = properties.findIndex((property) => property.children?.[0]?.value === key);
      const old = properties[index]?.children?.[1];
      if (value === undefined) {
        if (old) text = removed(text, object, index);
      } else if (!old) {
        text = this.#inserted(text, object, [
          { index: properties.length, text: `${JSON.stringify(key)}: ${this.format(value)}` },
        ]);
      } else if (old.value !== value) {
        const content = this.#indented(this.format(value), indentAt(text, old.offset));
        text = applyEdits(text, [{ offset: old.offset, length: old.length, content }]);
      }
    }
    return text;
  }

  #inserted(text: string, container: Node, items: { index: number; text: string }[]): string {
    const children = container.children ?? [];
    const [first, last] = [children[0], children.at(-1)];
    const outer = indentAt(text, container.offset);
    const inline = !text.slice(container.offset, first?.offset ?? endOf(container)).includes('\n');
    const indent = first && !inline ? indentAt(text, first.offset) : outer + this.#unit;
    const lead = first && inline ? ' ' : this.#eol + indent;

    const edits = [...groupBy(items, ({ index }) => index)].flatMap(([index, inSlot]): Edit[] => {
      const texts = inSlot.map((item) => lead + this.#indented(item.text, indent));
      const offset = slotOf(text, container, index);
      const previous = children[index - 1];
      const between = text.slice(previous ? endOf(previous) : container.offset, offset);
      // Nothing can follow a line comment on its line.
      const content = (between.includes('//') && lead === ' ' ? this.#eol : '') + texts.join(',');
      if (!last) return [{ offset, length: 0, content: inline ? content + this.#eol + outer : content }];
      if (index < children.length || matchEnd(NEXT_COMMA, text, endOf(last)))
        return [{ offset, length: 0, content: `${content},` }];
      return [{ offset: endOf(last), length: between.length, content: `,${between}${content}` }];
    });
    return applyEdits(text, edits);
  }
}

function treeOf(text: string): Node {
  const tree = parseTree(text, [], JSONC);
  if (!tree) throw new Error('an edit left no JSON');
  return tree;
}

function endOf(node: Pick<Node, 'offset' | 'length'>): number {
  return node.offset + node.length;
}

function matchEnd(pattern: RegExp, text: string, offset: number): number | undefined {
  pattern.lastIndex = offset;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

function indentAt(text: string, offset: number): string {
  const start = text.lastIndexOf('\n', offset) + 1;
  return text.slice(start, matchEnd(/[ \t]*/y, text, start));
}

/** Where a new child goes: after the one before it, with that one's comma and the comments on its line. */
function slotOf(text: string, container: Node, index: number): number {
  const before = container.children?.[index - 1];
  const after = before ? (matchEnd(NEXT_COMMA, text, endOf(before)) ?? endOf(before)) : container.offset + 1;
  return matchEnd(REST_OF_LINE, text, after) ?? after;
}

function removed(text: string, container: Node, index: number): string {
  const child = container.children?.[index];
  if (!child) return text;
  const before = container.children?.[index - 1];
  const ownComma = matchEnd(NEXT_COMMA, text, endOf(child));
  const comma = ownComma ?? (before && matchEnd(NEXT_COMMA, text, endOf(before)));
  const endsLine = matchEnd(/,?[ \t]*\r?\n/y, text, endOf(child)) !== undefined;
  const lead = text.slice(container.offset, child.offset);
  const space = (endsLine ? /(?:\r?\n)?[ \t]*$/ : /(?<=[^\s]) *$/).exec(lead.slice(-200))?.[0].length ?? 0;
  const edits = [{ offset: child.offset - space, length: child.length + space, content: '' }];
  return applyEdits(text, comma === undefined ? edits : [...edits, { offset: comma - 1, length: 1, content: '' }]);
}
