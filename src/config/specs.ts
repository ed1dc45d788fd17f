import * as v from 'valibot';
import { about, Text } from './values.js';

const Words = v.optional(v.array(Text, 'must be a list of words, in [ ]'), []);

export const SpecsSchema = v.object({
  headings: about('Words for "Acceptance Criteria"', Words),
  given: about('For "Given"', Words),
  when: about('For "When"', Words),
  // biome-ignore lint/suspicious/noThenProperty: a list is not callable, so nothing takes this for a promise.
  then: about('For "Then"', Words),
  and: about('For "And"', Words),
  test: about('For "Test"', Words),
  placeholders: about('For "TBD"', Words),
  places: about('Words after which a number is no claim, such as "line"', Words),
  exclude: about('Patterns for the files in a folder that are no specs', Words),
  auditAll: about('Always audit as with `--all`', v.optional(v.boolean(), false)),
});

export type SpecsConfig = v.InferOutput<typeof SpecsSchema>;
