import { Source } from '../source/source.js';
import { isBinary, type SourceText, sourceText } from '../source/text.js';
import { ifValid } from '../workspace/committed.js';
import type { FileSet, Part } from '../workspace/file-set.js';
import { likeness, pairsOf, type Sketch, sketchOf } from './code/sketch.js';
import { type Hunk, SIDES } from './cut/hunk.js';
import { opened } from './cut/sealed.js';
import { type Finding, isKnown, looksOf, NOTHING, shareOf } from './decide.js';
import { findHunk, findUnfixedCopy, type Given } from './find/in-file.js';
import { originOf } from './find/look-alikes.js';
import { COPY_SHARE, MOST_CANDIDATES } from './thresholds.js';

const MEBIBYTE = 1024 * 1024;

/** The files that were asked for last. With its tokens and their index, a text takes about five times its size. */
class Texts {
  readonly #texts = new Map<string, { text: Promise<SourceText | undefined>; bytes: number }>();
  readonly #mostBytes: number;
  #keptBytes = 0;

  constructor(mostBytes: number) {
    this.#mostBytes = mostBytes;
  }

  /** `content` is the same only for the same bytes. */
  of(content: string | undefined, path: string, read: () => Promise<Buffer | undefined>) {
    const key = `${content} ${path}`;
    const entry =
      this.#texts.get(key) ??
      ({
        bytes: 0,
        text: read().then((bytes) => {
          if (this.#texts.get(key) === entry) this.#keptBytes += entry.bytes = bytes?.length ?? 0;
          const text = bytes && sourceText(path, bytes);
          return text && !isBinary(text) ? text : undefined;
        }),
      } as { text: Promise<SourceText | undefined>; bytes: number });
    this.#texts.delete(key);
    for (const [oldKey, { bytes }] of this.#texts) {
      if (this.#keptBytes - entry.bytes <= this.#mostBytes) break;
      this.#texts.delete(oldKey);
      this.#keptBytes -= bytes;
    }
    this.#texts.set(key, entry);
    return entry.text;
  }
}

export class Judge {
  /** The files that hunks are looked for in. */
  readonly texts = new Texts(12 * MEBIBYTE);
  /** Those that hunks are cut from. They seldom come up again, and would push the others out. */
  readonly versions = new Texts(2 * MEBIBYTE);
  readonly #findings = new WeakMap<Hunk, Map<string, Finding>>();
  readonly #sketches = new Map<string, Promise<Sketch>>();

  /** With `isEvery`, any unfixed copy in the file counts, and not just the likeliest place. */
  async inFile(hunk: Hunk, files: FileSet, path: string, isEvery = false): Promise<Finding> {
    const content = await files.keyOf(path);
    if (content === undefined) return NOTHING;
    const known = this.#findings.get(hunk) ?? new Map<string, Finding>();
    this.#findings.set(hunk, known);
    let finding = known.get(`${isEvery} ${content} ${path}`);
    if (!finding) {
      const parts = files.partsOf?.(path);
      finding = parts
        ? await this.#inParts(hunk, path, parts)
        : await findIn(hunk, await this.texts.of(content, path, () => files.read(path)), { isEvery });
      known.set(`${isEvery} ${content} ${path}`, finding);
    }
    return finding;
  }

  /** Unfixed code that is sure to be a copy counts wherever it stands. Otherwise the part with most of its surroundings does. */
  async #inParts(hunk: Hunk, path: string, parts: Part[]): Promise<Finding> {
    const sought = SIDES.map((side) => pairsOf(hunk.above + hunk[side] + hunk.below));
    const ranked: { part: Part; share: number }[] = [];
    for (const part of parts) ranked.push({ part, share: likeness(await this.sketch(part.key, part.read), sought) });
    let best = NOTHING;
    const likely = ranked
      .sort((a, b) => b.share - a.share)
      .filter(({ share }, at) => at < MOST_CANDIDATES || share >= COPY_SHARE);
    for (const { part } of likely) {
      const found = await findIn(hunk, await this.texts.of(part.key, path, part.read));
      const placed = { ...found, line: (found.line ?? 0) + part.linesBefore(), span: undefined };
      if (looksOf(found) === 'absent' && isKnown(found)) return placed;
      if (found.line && (!best.line || shareOf(found) > shareOf(best))) best = placed;
    }
    return best;
  }

  /** Undefined where there is no file, or a binary one. */
  async text(files: FileSet, path: string): Promise<SourceText | undefined> {
    return this.texts.of(await files.keyOf(path), path, () => files.read(path));
  }

  /** A file that cannot be read has an empty one. */
  sketch(content: string, read: () => Promise<Buffer | undefined>): Promise<Sketch> {
    const sketch = this.#sketches.get(content) ?? ifValid(read).then((bytes) => sketchOf(bytes ?? Buffer.alloc(0)));
    this.#sketches.set(content, sketch);
    return sketch;
  }
}

export async function findIn(stored: Hunk, text: SourceText | undefined, given?: Given): Promise<Finding> {
  if (!text) return NOTHING;
  return Source.ask(text, () => {
    const open = opened<Hunk>(stored, text);
    const hunk = open === stored ? stored : { ...open, origin: originOf(open) };
    const finding = findHunk(hunk, text, given);
    const copy = given?.isEvery && looksOf(finding) !== 'absent' ? findUnfixedCopy(hunk, text) : NOTHING;
    return copy.evidence && copy.line !== finding.line ? copy : finding;
  });
}
