import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT } from './sandbox.js';

/** Real files from other projects. They stay outside this one, under their own licences. */
export const CORPUS = join(PROJECT, '../shared/corpus');

export const corpusJson = (name) => JSON.parse(readFileSync(join(CORPUS, name), 'utf8'));
