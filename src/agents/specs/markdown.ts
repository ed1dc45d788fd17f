// Which lines of a Markdown file say something, and which are only examples or comments. Tasks, criteria and reviews
// are then read line by line, since people indent and wrap them in ways that no grammar allows for.
import { stripVTControlCharacters } from 'node:util';
import MarkdownIt, { type StateBlock } from 'markdown-it';
import { sha256 } from '../../../ledger/canonical.js';
import { WitnessError } from '../../../ledger/errors.js';
import { MARKDOWN_LIMIT } from '../../base/limits.js';
import { once } from '../../base/memo.js';
import { utf8Text } from '../../base/text.js';
import { readFile, refuseDanglingLink } from '../../workspace/files.js';
import type { OwnFile } from '../../workspace/workspace.js';

const MOST_NESTING = 100;
const MOST_LINES = 1_000_000;
/** A line counts once for each block that it stands in. */
const MOST_BLOCK_LINES = 3_000_000;

/** Indentation alone makes no code here: it is how people nest. */
const parser = once(() => {
  const markdown = new MarkdownIt('zero', { html: true, maxNesting: MOST_NESTING + 9 });
  markdown.block.ruler.enableOnly([
    'fence',
    'blockquote',
    'hr',
    'list',
    'html_block',
    'heading',
    'lheading',
    'paragraph',
  ]);
  markdown.core.ruler.enableOnly(['block']);
  const count = ({ env }: StateBlock) => {
    env.steps = Number(env.steps ?? 0) + 1;
    if (Number(env.steps) > MOST_BLOCK_LINES) throw pastLimit(`${env.name}`, `${MOST_BLOCK_LINES} nested lines`);
    return false;
  };
  markdown.block.ruler.before('fence', 'count', count, { alt: ['paragraph', 'blockquote', 'list'] });
  // Tokens are costly and a line of nested bullets makes hundreds, so those that nobody reads share one.
  markdown.block.State = class extends markdown.block.State {
    readonly #unread = new this.Token('', '', 0);

    override push(type: string, tag: string, nesting: -1 | 0 | 1) {
      if (/^(?:fence|heading_)/.test(type) || this.tokens.at(-1)?.type === 'heading_open')
        return super.push(type, tag, nesting);
      this.level += nesting;
      // Past its own limit the parser skips the rest, and a fence in it would count as prose.
      if (this.level > MOST_NESTING)
        throw pastLimit(`${this.env.name}:${this.line + 1}`, `${MOST_NESTING} levels of nesting`);
      return this.#unread;
    }
  };
  return markdown;
});

/** The parser looks at every character, and the words of a line decide nothing unless a `>` in them ends some HTML. */
function outlined(line: string): string {
  return line.includes('>') ? line : (/^[ \t]*(?:[-*+] )?(?:\*\*)?[A-Za-z|]/.exec(line)?.[0] ?? line);
}

function blocksOf(name: string, text: string) {
  try {
    return parser().parse(text, { name });
  } catch (error) {
    // The pattern for an HTML tag takes stack for each attribute.
    throw error instanceof RangeError ? pastLimit(name, 'the length of an HTML tag') : error;
  }
}

export function pastLimit(place: string, limit: string): WitnessError {
  return new WitnessError(
    'limit',
    `${place} is past the limit of ${limit} for a Markdown file. Make it simpler, or split it.`,
  );
}

export class Markdown {
  readonly name: string;
  readonly bytes: Buffer;
  /** As written, without endings and BOM. */
  readonly lines: string[];
  /** The same lines, with those of fences and front matter empty, spaces in place of comments, and no colour codes. */
  readonly prose: string[];
  /** By the index of their line. */
  readonly headings = new Map<number, { level: number; text: string }>();

  static read(file: OwnFile): Markdown {
    const bytes = readFile(file.absolute, file.name, MARKDOWN_LIMIT) ?? refuseDanglingLink(file.absolute, file.name);
    if (!bytes) throw new WitnessError('not-found', `${file.name} does not exist. Check the path.`);
    return new Markdown(file.name, bytes);
  }

  constructor(name: string, bytes: Buffer) {
    this.name = name;
    this.bytes = bytes;
    this.lines = utf8Text(name, bytes)
      .replace(/^\ufeff/, '')
      .split(/\r\n|\r|\n/, MOST_LINES + 1);
    if (this.lines.length > MOST_LINES) throw pastLimit(name, `${MOST_LINES} lines`);
    const plain = this.lines.map((line) => (isColoured(line) ? stripVTControlCharacters(line) : line));
    const hasFrontMatter = plain[0] === '---' && /^(?:[\w-]+:|#)/.test(plain[1] ?? '') && !/^#+ /.test(plain[1] ?? '');
    this.prose = [...plain].fill('', 0, hasFrontMatter ? plain.indexOf('---', 1) + 1 : 0);
    const tokens = blocksOf(name, this.prose.map(outlined).join('\n'));
    for (const { type, map } of tokens) if (type === 'fence' && map) this.prose.fill('', ...map);
    blankComments(this.prose);
    for (const [index, { type, map, tag, markup }] of tokens.entries()) {
      if (type === 'heading_open' && map && this.prose[map[0]]?.trim()) {
        const underlined = () =>
          plain
            .slice(map[0], map[1] - 1)
            .join('\n')
            .replace(LEAD, '')
            .trim();
        const text = markup.startsWith('#') ? (tokens[index + 1]?.content ?? '') : underlined();
        this.headings.set(map[0], { level: Number(tag[1]), text });
      }
    }
  }

  /** The prose with its colour codes, for what is signed or written back by its place in the line: tasks and approvals. */
  colouredProse(): string[] {
    return this.lines.map((line, at) => (isColoured(line) && this.prose[at]?.trim() ? line : (this.prose[at] ?? '')));
  }

  get sha256(): string {
    return sha256(this.bytes);
  }

  /** Where a character stands in the file's bytes. */
  offsetOf(index: number, column: number): number {
    const endings = /\r\n|\r|\n/g;
    const text = this.bytes.toString('latin1');
    for (let line = 0; line < index; line++) endings.test(text);
    const start = index === 0 && text.startsWith('\xef\xbb\xbf') ? 3 : endings.lastIndex;
    return start + Buffer.byteLength(this.lines[index]?.slice(0, column) ?? '');
  }
}

/** As text is that was pasted from a terminal. */
export const isColoured = (line: string) => line.includes('\x1b');

function blankComments(lines: string[]): void {
  const lastClose = lines.findLastIndex((line) => line.includes('-->'));
  let open = false;
  for (let index = 0; index <= lastClose; index++) {
    const line = lines[index] ?? '';
    if (!open && !line.includes('<!--')) continue;
    let [kept, at] = ['', 0];
    const opener = /`[^`]*`|<!--/g;
    while (at < line.length) {
      if (open) {
        const close = line.indexOf('-->', at);
        const end = close < 0 ? line.length : close + 3;
        [kept, at, open] = [kept + ' '.repeat(end - at), end, close < 0];
      } else {
        opener.lastIndex = at;
        const found = opener.exec(line);
        open = found?.[0] === '<!--';
        const end = found ? found.index + (open ? 0 : found[0].length) : line.length;
        [kept, at] = [kept + line.slice(at, end), end];
      }
    }
    lines[index] = kept;
  }
}

/** What may stand before the text of a line: indentation, the marks of a quotation, and a bullet or a number. */
export const LEAD = /^[\s>]*(?:(?:[-*+•]|\d{1,9}[.)])\s+)?/;

export function indentOf(line: string): number {
  return /^[\s>]*/.exec(line)?.[0].replaceAll('\t', '    ').length ?? 0;
}
