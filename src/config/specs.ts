import * as v from 'valibot';
import { Text } from './values.js';

const Words = v.optional(v.array(Text, 'must be a list of words, in [ ]'), []);

/** The words add to the English ones, which always hold. */
export const SpecsSchema = v.object({
  headings: Words,
  given: Words,
  when: Words,
  // biome-ignore lint/suspicious/noThenProperty: a list is not callable, so nothing takes this for a promise.
  then: Words,
  and: Words,
  test: Words,
  placeholders: Words,
  /** Words after which a number is a place and no claim, as after `line`. */
  places: Words,
  /** Gitignore patterns for the Markdown files in a folder that are no specs. */
  exclude: Words,
  /** Whether the audit also asks about the kinds that are often wrong, as under `--all`. */
  auditAll: v.optional(v.boolean(), false),
});

export type SpecsConfig = v.InferOutput<typeof SpecsSchema>;
