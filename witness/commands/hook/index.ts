import { claude } from './claude.js';
import { install } from './install.js';
import { preCommit } from './pre-commit.js';
import { uninstall } from './uninstall.js';

export const hook = [install, uninstall, preCommit, claude];
