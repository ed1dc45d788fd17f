import type { ProgressOption } from '../src/base/options.js';
import type { Outcome } from '../src/base/outcome.js';
import type { Supervision } from '../src/checks/execute.js';
import type { Block, Line } from './render/terminal.js';

export interface Option {
  /** A `count` is a whole number from 1, and a `limit` one from 0. A `list` is a flag that may be repeated, or the remaining words. `argv` is what follows `--`. */
  type: 'string' | 'boolean' | 'count' | 'limit' | 'list' | 'argv';
  describe: string;
  required?: true;
  positional?: true;
  /** The only values that a `string` may have. */
  choices?: readonly string[];
}

export type Options = Record<string, Option>;

type ValueOf<O extends Option> = {
  string: O extends { choices: readonly (infer Choice)[] } ? Choice : string;
  boolean: boolean;
  count: number;
  limit: number;
  list: string[];
  argv: string[];
}[O['type']];

/** Keys are in camel case, as the library takes them. Flags are the same words with dashes. */
export type Arguments<O extends Options> = {
  [K in keyof O]: ValueOf<O[K]> | (O[K]['required'] extends true ? never : undefined);
};

export const EXIT = { holds: 0, fails: 1, unchecked: 2 } as const;
export const EXIT_MEANINGS = 'Exit 0: the claim holds. Exit 1: it does not. Exit 2: it could not be checked.';

/** What a command's result does not say by itself. */
export interface Output {
  /** What `--json` prints. By default the result. */
  json?: unknown;
  /** By default the claim holds, unless the result has `ok: false`. */
  exit?: (typeof EXIT)[keyof typeof EXIT];
  /** By default the result's. */
  notes?: string[];
  /** For stderr, as they are. */
  complaints?: Line[];
  /** Printed as it is in place of the text: a document for another program, escaped by its own rules. */
  raw?: string | Buffer;
}

/** The words after the command's name, for where their order matters. */
type Typed = { typed?: string[] };

export interface Command<O extends Options = Options, R = unknown> {
  name: string;
  summary: string;
  options: O;
  /** Without the leading `witness`. */
  example: string;
  /** Set where it starts programs: `run` is given what ends them on Ctrl-C, and shows their output. */
  supervised?: true;
  /** The label of a progress line, for which `run` is given `onProgress`. */
  progress?: string;
  /** Imports the engine itself, so that no command pays for loading another. */
  run(args: Arguments<O> & Supervision & ProgressOption & Typed): Promise<R>;
  text?(result: R, args: Arguments<O>): Block | Promise<Block>;
  output?(result: R, args: Arguments<O>): Output | Promise<Output>;
}

export interface Group {
  name: string;
  summary: string;
  commands: (Command | Group)[];
  /** How the help sorts them, where they are many. */
  sections?: { title: string; commands: (Command | Group)[] }[];
}

export function command<const O extends Options, R>(definition: Command<O, R>): Command {
  return definition as unknown as Command;
}

export function exitOf(outcome: Outcome['outcome']): Output['exit'] {
  return { passed: EXIT.holds, failed: EXIT.fails, 'not-run': EXIT.unchecked }[outcome];
}
