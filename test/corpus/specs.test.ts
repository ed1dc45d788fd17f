import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CORPUS, corpusJson } from '../support/corpus.js';
import { codes, ids, Sandbox } from '../support/sandbox.js';

const ERRORS = {
  'ac-plain-no-gwt.md': new Array(6).fill('missing-clause'),
  'ac-wrong-section.md': ['no-section', 'wrong-section'],
};

test.each(Object.keys(corpusJson('specs/expected.json')))('%s has its criteria', (name) => {
  const repo = Sandbox.repository({ [name]: readFileSync(join(CORPUS, 'specs', name)) });
  const [{ criteria, problems }] = repo.json(name in ERRORS ? 1 : 0, 'spec', 'check', name).specs;
  expect(ids(criteria)).toEqual(corpusJson('specs/expected.json')[name].criteria);
  expect(codes(problems.filter(({ severity }) => severity === 'error'))).toEqual(ERRORS[name] ?? []);
  expect(criteria.flatMap(({ tests }) => tests)).toEqual([]);
});
