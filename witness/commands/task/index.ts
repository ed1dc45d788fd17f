import { accept } from './accept.js';
import { audit } from './audit.js';
import { finish } from './finish.js';
import { list } from './list.js';
import { run } from './run.js';
import { show } from './show.js';
import { start } from './start.js';

export const task = {
  name: 'task',
  summary: 'Tick tasks only on evidence',
  commands: [list, run, start, finish, accept, show, audit],
};
