import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Ignore } from 'ignore';
import { ifExists } from '../../ledger/errors.js';
import { literalPattern, patternSet } from '../config/patterns.js';
import type { Settings } from '../git/checkout.js';
import type { Location } from '../git/location.js';

/** The text of everything that says what is ignored (gitignore(5)). */
export interface IgnoreSources {
  /** `core.excludesFile`, then `info/exclude`. */
  general: string[];
  /** Each `.gitignore`, by its folder from the top, with its slash. */
  folders: [folder: string, text: string][];
  ignoreCase: boolean;
}

/** Git passes over a folder of that name too. */
const textOf = (path: string) =>
  ifExists(() => statSync(path, { throwIfNoEntry: false }))?.isFile() ? readFileSync(path, 'utf8') : undefined;

/** The rules that hold in one folder. */
export class IgnoreRules {
  /**
   * Today's, which are added to `sources` as folders are entered. With recorded sources, only what both ignore is
   * ignored: a new line hides no file, and neither does one that has gone.
   */
  static open(
    location: Location,
    settings: Settings,
    recorded?: IgnoreSources,
  ): { rules: IgnoreRules; sources: IgnoreSources } {
    const sources: IgnoreSources = {
      general: [settings.excludesFile, join(location.commonDir, 'info/exclude')].map((path) => textOf(path) ?? ''),
      folders: [],
      ignoreCase: settings.ignoreCase,
    };
    const today = Layers.atTop(sources, (folder) => {
      const text = textOf(join(location.top, folder, '.gitignore'));
      if (text !== undefined) sources.folders.push([folder, text]);
      return text;
    });
    const known = new Map(recorded?.folders);
    const sides = recorded ? [Layers.atTop(recorded, (folder) => known.get(folder)), today] : [today];
    return { rules: new IgnoreRules(sides), sources };
  }

  readonly #sides: Layers[];

  private constructor(sides: Layers[]) {
    this.#sides = sides;
  }

  /** A folder's name ends with a slash. */
  ignores(name: string): boolean {
    return this.#sides.every((side) => side.ignores(name));
  }

  /** A side that ignores the folder ignores all in it, and need not be asked again. A root is entered in any case. */
  enter(name: string): IgnoreRules {
    const open = this.#sides.length > 1 ? this.#sides.filter((side) => !side.ignores(name)) : [];
    return new IgnoreRules((open.length > 0 ? open : this.#sides).map((side) => side.enter(name)));
  }
}

/** What the sources of one time say in one folder. */
class Layers {
  static atTop({ general, ignoreCase }: IgnoreSources, sourceIn: (folder: string) => string | undefined): Layers {
    const layers = general.filter(Boolean).map((text) => ({ start: 0, set: patternSet(text, ignoreCase) }));
    return new Layers('', layers.reverse(), sourceIn, ignoreCase);
  }

  readonly #folder: string;
  /** The strongest first. Each speaks of paths from its `start`th character on. */
  readonly #layers: { start: number; set: Ignore }[];
  readonly #sourceIn: (folder: string) => string | undefined;
  readonly #ignoreCase: boolean;

  private constructor(
    folder: string,
    outer: { start: number; set: Ignore }[],
    sourceIn: (folder: string) => string | undefined,
    ignoreCase: boolean,
  ) {
    const text = sourceIn(folder);
    this.#folder = folder;
    this.#layers = text ? [{ start: folder.length, set: patternSet(text, ignoreCase) }, ...outer] : outer;
    this.#sourceIn = sourceIn;
    this.#ignoreCase = ignoreCase;
  }

  ignores(name: string): boolean {
    for (const { start, set } of this.#layers) {
      const { ignored, unignored } = set.test((this.#folder + name).slice(start));
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  /** For a folder that is not ignored. */
  enter(name: string): Layers {
    const folder = this.#folder + name;
    // A layer that a stronger one has overruled for the folder would still ignore all that is in it.
    const layers = this.#layers.map(({ start, set }) => {
      const path = folder.slice(start);
      return {
        start,
        set: set.ignores(path) ? patternSet(set, this.#ignoreCase).add(`!${literalPattern(path)}`) : set,
      };
    });
    return new Layers(folder, layers, this.#sourceIn, this.#ignoreCase);
  }
}
