// From an advisory to a signed VEX statement about a tarball.
import { commit, git, say, witness, write } from './stage.mjs';

const store = (name) => `export function store(file, options) {
  const dest = path.join(options.dir, ${name});
  fs.writeFileSync(dest, file.bytes);
  return receipt(file, options);
}
`;

commit('Start', { 'README.md': 'Uploads\n' });
git('tag', 'v1.0.0');
commit('Keep uploads on disk', { 'lib/store.js': store('file.name') });
git('tag', 'v1.1.0');
commit('Fix path traversal in uploads', { 'lib/store.js': store('path.basename(file.name)') });
git('tag', 'v1.1.1');
git('archive', '--prefix=package/', '-o', 'uploads-1.1.0.tgz', 'v1.1.0');

say('The advisory names the fix, and does not know where the bug came in.');
const events = [{ introduced: '0' }, { fixed: git('rev-parse', 'HEAD') }];
const record = {
  id: 'x_UPLOADS-1',
  modified: '2026-01-01T00:00:00Z',
  summary: 'Path traversal in uploads',
  affected: [{ ranges: [{ type: 'GIT', repo: 'https://example.com/shop/uploads', events }] }],
};
write({ 'advisory.json': JSON.stringify(record, null, 2) });
witness(1, 'contains', 'advisory.json', '--in', 'v*');

say('The same about one tarball, as OpenVEX. The statement names it by its digest.');
witness(1, 'contains', 'advisory.json', '--in', 'uploads-1.1.0.tgz', '--format', 'openvex');

say('And signed, in a DSSE envelope.');
witness(0, 'key', 'new', '--name', 'vex');
const key = ['--key', '../git-witness/keys/vex.key'];
witness(1, 'contains', 'advisory.json', '--in', 'uploads-1.1.0.tgz', '--format', 'openvex', ...key);
