import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT, Sandbox } from './sandbox.js';

/** For whatever installs packages. A sandbox drops the extra certificates, which a registry behind a proxy needs. */
export const NPM = { npm_config_prefer_offline: 'true', NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS };

/** The project as Git would hand it out, with what is not committed yet. */
export function copyOfProject() {
  const copy = Sandbox.repository();
  const paths = new Sandbox(PROJECT).git('ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  for (const path of paths.filter((one) => one && existsSync(join(PROJECT, one))))
    cpSync(join(PROJECT, path), copy.path(path));
  copy.commit('Copy');
  return copy;
}
