import { readFileSync } from 'node:fs';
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

const textOf = (path: string) => ifExists(() => readFileSync(path, 'utf8'));

/** The rules that hold in one folder. */
export class IgnoreRules {
  /** Those of recorded sources, or else of today's, which are added to `sources` as folders are entered. */
  static open(
    location: Location,
    settings: Settings,
    recorded?: IgnoreSources,
  ): { rules: IgnoreRules; sources: IgnoreSources } {
    const sources = recorded ?? {
      general: [settings.excludesFile, join(location.commonDir, 'info/exclude')].map((path) => textOf(path) ?? ''),
      folders: [],
      ignoreCase: settings.ignoreCase,
    };
    const known = new Map(sources.folders);
    const sourceIn = (folder: string) => {
      const text = recorded ? known.get(folder) : textOf(join(location.top, folder, '.gitignore'));
      if (!recorded && text !== undefined) sources.folders.push([folder, text]);
      return text;
    };
    const general = sources.general
      .filter(Boolean)
      .map((text) => ({ start: 0, set: patternSet(text, sources.ignoreCase) }));
    return { rules: new IgnoreRules('', general.reverse(), sourceIn, sources.ignoreCase), sources };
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

  /** A folder's name ends with a slash. */
  ignores(name: string): boolean {
    for (const { start, set } of this.#layers) {
      const { ignored, unignored } = set.test((this.#folder + name).slice(start));
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  /** For a folder that is not ignored. */
  enter(name: string): IgnoreRules {
    const folder = this.#folder + name;
    // A layer that a stronger one has overruled for the folder would still ignore all that is in it.
    const layers = this.#layers.map(({ start, set }) => {
      const path = folder.slice(start);
      return {
        start,
        set: set.ignores(path) ? patternSet(set, this.#ignoreCase).add(`!${literalPattern(path)}`) : set,
      };
    });
    return new IgnoreRules(folder, layers, this.#sourceIn, this.#ignoreCase);
  }
}
