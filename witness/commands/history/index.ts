import { audit } from './audit.js';
import { disown } from './disown.js';
import { list } from './list.js';
import { regressions } from './regressions.js';
import { similar } from './similar.js';
import { summary } from './summary.js';
import { timeline } from './timeline.js';
import { trends } from './trends.js';

export const history = {
  name: 'history',
  summary: 'Ask the history: regressions and their culprits, timelines, audit',
  commands: [regressions, summary, list, timeline, trends, similar, audit, disown],
};
