import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { runGitSync } from './process.js';
import type { Repository } from './repository.js';

/** The JSON files at or under `path` that a sparse checkout leaves out, as the index has them. */
export function leftOutAt({ root, location }: Repository, path: string): Map<string, Buffer> {
  if (!existsSync(join(location.gitDir, 'info/sparse-checkout'))) return new Map();
  const listed = runGitSync(root, ['--literal-pathspecs', 'ls-files', '-z', '-t', '--stage', '--', path]).toString();
  const entries = [...listed.matchAll(/(?<=^|\0)S 100\d+ (\w+) 0\t([^\0]*\.jsonl?)(?=\0)/g)];
  let rest = runGitSync(root, ['cat-file', '--batch=%(objectsize)'], {
    input: entries.map(([, blob]) => `${blob}\n`).join(''),
  });
  return new Map(
    entries.map(([, , name = '']) => {
      const start = rest.indexOf('\n') + 1;
      const bytes = rest.subarray(start, start + Number(rest.toString('latin1', 0, start)));
      rest = rest.subarray(start + bytes.length + 1);
      return [name, bytes];
    }),
  );
}
