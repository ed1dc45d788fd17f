// A project whose releases have a bug for a while, in several forms.
import { Sandbox } from './sandbox.js';

export const upload = (body, name = 'file.name') => `export function store(file, options) {
  log.debug('storing', ${name}, options.owner);
${body}
  audit.record(options.owner, 'upload', Date.now());
  return receipt(file, options);
}
`;
export const BEFORE = upload('  blobs.put(randomId(), file.bytes);');
const FIRST = `export function store(f, dir) {
  var dest = path.join(dir, f.name);
  fs.writeFileSync(dest, f.bytes);
}
`;
export const OPEN = upload('  const dest = path.join(options.dir, file.name);\n  fs.writeFileSync(dest, file.bytes);');
export const SAFE = OPEN.replace('options.dir, file.name', 'options.dir, path.basename(sanitized(file.name))');

/** The bug is in from `bug` on. It is fixed for 2.0.2 by `fix`, and for 1.2.1 by `backport`. 1.1 has it in other words, in another file. */
export const uploads = () =>
  Sandbox.shared(['uploads'], () => {
    const repo = Sandbox.repository({ 'lib/save.js': BEFORE });
    const step = (tags, message, files) => {
      repo.commit(message, files);
      for (const tag of tags) repo.git('tag', tag);
    };
    repo.git('tag', 'v1.0.0');
    step(['bug', 'v1.1.0'], 'Keep uploads on disk', { 'lib/save.js': FIRST });
    step([], 'Move', { 'lib/save.js': null, 'src/upload.js': FIRST });
    step(['v1.2.0', 'deploy-17'], 'Take options', { 'src/upload.js': OPEN });
    repo.git('branch', 'stable');
    step(['v2.0.0-rc.1', 'v2.0.0', 'v2.0.1'], 'Add a limit', { 'src/limit.js': ['export const limit = 10;'] });
    step(['fix', 'v2.0.2'], 'Fix path traversal in uploads', { 'src/upload.js': SAFE });
    repo.checkout('stable').git('cherry-pick', '-x', 'fix');
    for (const tag of ['backport', 'v1.2.1']) repo.git('tag', tag);
    return repo.checkout('main');
  });

export const states = ({ results }) => Object.fromEntries(results.map(({ target, affected }) => [target, affected]));
