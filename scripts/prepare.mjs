// Package managers run this on a checkout, and not all of them install the build tools first. Bun installs none for a
// dependency. With `--global`, as pre-commit calls it, npm hands that flag on to the checkout's own install.
import { execSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';

// npm sets this variable while it prepares its clone of a Git URL. In a global install without --install-links, npm 11 has by
// now linked to that clone, and would go on to delete it and report a success.
if (process.env._PACOTE_NO_PREPARE_) {
  const installed = join(execSync('npm root --global', { encoding: 'utf8' }).trim(), 'git-witness');
  if (existsSync(installed) && realpathSync(installed) === realpathSync('.')) {
    console.error(
      'This npm would install git-witness as a link to a temporary folder. Run it again with --install-links.',
    );
    process.exit(1);
  }
}

if (existsSync('node_modules/esbuild')) await import('./build.mjs');
else {
  // In a copy, since Bun runs this where the package stays, and its node_modules is Bun's to fill.
  const copy = mkdtempSync(join(tmpdir(), 'witness-prepare-'));
  try {
    cpSync('.', copy, { recursive: true, filter: (path) => !['.git', 'node_modules'].includes(basename(path)) });
    const options = { cwd: copy, stdio: ['ignore', 'ignore', 'inherit'] };
    execSync('npm ci --global=false --include=dev --ignore-scripts --no-audit --no-fund', options);
    execSync('node scripts/build.mjs', options);
    cpSync(join(copy, 'dist'), 'dist', { recursive: true });
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}
