import { claude } from './claude.js';
import { install } from './install.js';
import { preCommit } from './pre-commit.js';
import { uninstall } from './uninstall.js';

export const hook = {
  name: 'hook',
  summary: 'Enforce the gates in Git and in Claude Code',
  commands: [install, uninstall, preCommit, claude],
};
