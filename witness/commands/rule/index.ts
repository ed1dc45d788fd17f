import { bless } from './bless.js';
import { create } from './new.js';
import { run } from './run.js';
import { test } from './test.js';

export const rule = {
  name: 'rule',
  summary: "Write, test, bless and run the project's own checks",
  commands: [run, test, create, bless],
};
