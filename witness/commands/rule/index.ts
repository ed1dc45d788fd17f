import { bless } from './bless.js';
import { create } from './new.js';
import { run } from './run.js';
import { test } from './test.js';

export const rule = [run, test, create, bless];
