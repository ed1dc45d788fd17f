import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, Sandbox } from './support/sandbox.js';

// In a process of its own, since V8 compares the flags that it runs with.
const REJECTED = `
  const read = (extension) => require('node:fs').readFileSync(process.argv[1] + extension);
  new (require('node:vm').Script)(read('.js').toString('latin1'), { cachedData: read('.cache') }).cachedDataRejected`;

test.each(readdirSync(dirname(CLI)).filter((name) => name.endsWith('.js') && name !== 'thread-main.js'))(
  'V8 takes the kept code of %s',
  (name) => {
    const bundle = `${dirname(CLI)}/${name.slice(0, -'.js'.length)}`;
    expect(new Sandbox().run(process.execPath, ['-p', REJECTED, bundle]).output).toBe('false\n');
  },
);
