const COMMENT_LINE = /^\s*(?:\/\/|\/\*|\*(?:[ /]|$)|#(?:[ #]|$)|<!--|-- )/;

/** A line without what formatters change. Empty for one that says nothing by itself: a blank, a comment, a bracket. */
export function essence(line: string): string {
  if (COMMENT_LINE.test(line)) return '';
  const text = line
    .replace(/\s\/\/ .*|[\s;,]+/g, (found) => (found.includes(',') && !found.includes('//') ? ',' : ''))
    .replace(/,$/, '')
    .replaceAll('"', "'");
  return /[\w\x80-\xff]/.test(text) ? text : '';
}

/** The lines of one version of a file that say something. */
export class Lines {
  /** For each line of the file, its essence. */
  readonly all: string[];
  readonly #telling: string[];
  readonly #places = new Map<string, number[]>();

  constructor(bytes: Buffer | undefined) {
    this.all = bytes?.toString('latin1').split('\n').map(essence) ?? [];
    this.#telling = this.all.filter(Boolean);
    for (const [place, line] of this.#telling.entries()) {
      const places = this.#places.get(line);
      if (places) places.push(place);
      else this.#places.set(line, [place]);
    }
  }

  /** How often these lines follow each other. The empty line stands for the start or the end of the file. */
  count(run: string[]): number {
    const first = run.findIndex(Boolean);
    const places = this.#places.get(run[first] ?? '') ?? [];
    return places.filter((place) => run.every((line, index) => (this.#telling[place + index - first] ?? '') === line))
      .length;
  }
}
