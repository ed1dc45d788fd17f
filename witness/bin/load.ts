// Compiling the command line takes longer than most of its commands do, so the build keeps V8's code for it: Node 20 has
// no compile cache of its own. Another version of Node rejects that code, and compiles as usual. The commands that must
// start quickest have small bundles of their own, and `all` has every one.
import { existsSync, readFileSync } from 'node:fs';
import { Script } from 'node:vm';

export function load(command = ''): { script: Script; cache: string; start(argv: string[]): Promise<void> } {
  const bundle = `${__dirname}/${/^[a-z]+$/.test(command) && existsSync(`${__dirname}/${command}.js`) ? command : 'all'}`;
  const [filename, cache] = [`${bundle}.js`, `${bundle}.cache`];
  // The build makes sure that it is ASCII.
  const script = new Script(readFileSync(filename, 'latin1'), {
    filename,
    cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
  });
  return { script, cache, ...script.runInThisContext()(require, `${__dirname}/witness.cjs`) };
}
