// Tests see neither the developer's Git config and keys nor the CI service that runs them.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll } from 'vitest';

for (const name of Object.keys(process.env)) {
  if (
    /^(?:GIT|GITHUB|GITLAB|BITBUCKET|SYSTEM_PULLREQUEST|CHANGE|BRANCH|CI|WITNESS|RUFLO|XDG)_/.test(name) &&
    name !== 'GIT_SSL_CAINFO'
  )
    delete process.env[name];
}
// Extra certificates take four times as long to load as Node takes to start.
delete process.env.NODE_EXTRA_CA_CERTS;
const home = mkdtempSync(join(tmpdir(), 'witness-home-'));
// Git's sample hooks are most of the files in a new repository, and its upkeep is one more process for each commit.
const template = join(home, 'template');
for (const folder of ['hooks', 'info']) mkdirSync(join(template, folder), { recursive: true });
writeFileSync(join(template, 'info/exclude'), '');
writeFileSync(join(home, 'gitconfig'), '[core]\nfsync = none\n[maintenance]\nauto = false\n[gc]\nauto = 0\n');
Object.assign(process.env, {
  XDG_CONFIG_HOME: home,
  GIT_CONFIG_GLOBAL: join(home, 'gitconfig'),
  GIT_TEMPLATE_DIR: template,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Test Author',
  GIT_AUTHOR_EMAIL: 'author@example.com',
  GIT_COMMITTER_NAME: 'Test Author',
  GIT_COMMITTER_EMAIL: 'author@example.com',
  GIT_EDITOR: 'true',
});
afterAll(() => rmSync(home, { recursive: true, force: true }));

fc.configureGlobal({ seed: Number(process.env.SEED ?? 20_261_225) });
