// npm runs this before it packs a checkout. pre-commit installs a hook with `npm install -g --install-links <Git URL>`,
// and npm hands `-g` on to the checkout's own install, so there the build tools are not in place yet.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (process.env.npm_config_global === 'true' && !existsSync('node_modules/esbuild')) {
  const install = ['ci', '--global=false', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'];
  execFileSync(process.execPath, [process.env.npm_execpath, ...install], { stdio: ['ignore', 'ignore', 'inherit'] });
}
await import('./build.mjs');
