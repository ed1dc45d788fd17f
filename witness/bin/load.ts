// Compiling the command line takes longer than most of its commands do, so the build keeps V8's code for it: Node 20 has
// no compile cache of its own. Another version of Node rejects that code, and compiles as usual.
import { existsSync, readFileSync } from 'node:fs';
import { Script } from 'node:vm';

export const CACHE = `${__dirname}/cli.cache`;

export function load(): { script: Script; start: typeof import('../start.js').start } {
  const filename = `${__dirname}/cli.js`;
  const cachedData = existsSync(CACHE) ? readFileSync(CACHE) : undefined;
  const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });
  return { script, ...script.runInThisContext()(require, `${__dirname}/witness.cjs`) };
}
