// The kinds of value that people write in the config, the fix list and rules.
import * as v from 'valibot';
import { WitnessError } from '../../ledger/errors.js';
import { normalizePath } from '../base/paths.js';

/** A setting with its line in docs/config.md, which editors show too. */
export function about<S extends v.GenericSchema>(description: string, schema: S) {
  return v.pipe(schema, v.description<v.InferOutput<S>, string>(description));
}

export const listOf = <S extends v.GenericSchema>(item: S) => v.optional(v.array(item, 'must be a list, in [ ]'), []);

export const Text = v.pipe(v.string(), v.regex(/\S/, 'must not be empty'));

export const RootPath = v.pipe(
  Text,
  v.transform((typed) => normalizePath(typed)),
  v.string('leaves the repository. Give a path from its root.'),
);

export const Count = v.pipe(v.number(), v.safeInteger('must be a whole number'), v.minValue(1, 'must be at least 1'));

/** What regular expressions have and gitignore patterns hardly ever do. */
const REGULAR_EXPRESSION = /^\^|\$$|\\[.dws]|\(.*\|.*\)|\.\+|^\.\*[^.]|\/\.\*\//;

export const Patterns = v.array(
  v.pipe(
    Text,
    v.check(
      (pattern) => !REGULAR_EXPRESSION.test(pattern),
      ({ input }) =>
        `has ${JSON.stringify(input)}, which looks like a regular expression. Patterns follow gitignore, as in *.po or vendor/`,
    ),
  ),
);

export const Argv = v.pipe(
  v.array(
    v.pipe(v.string(), v.excludes('\0', 'must not hold a NUL')),
    'must be a list of words, such as ["npm", "test"]: there is no shell',
  ),
  v.check(([program]) => Boolean(program), 'must name a program'),
);

export const Milliseconds = v.pipe(Count, v.maxValue(2 ** 31 - 1, 'must be under 24 days'));

export const Limit = v.pipe(v.number(), v.safeInteger('must be a whole number'), v.minValue(0, 'must not be negative'));

/** Checks the value of a flag by the rule for the same thing in the config. */
export function checkedOption<S extends v.GenericSchema>(schema: S, value: unknown, flag: string): v.InferOutput<S> {
  const result = v.safeParse(schema, value);
  if (!result.success) throw new WitnessError('usage', `${flag} ${result.issues[0].message}`);
  return result.output;
}
