import type { Command, Group } from '../command.js';
import { add } from './add.js';
import { amend } from './amend.js';
import { baseline } from './baseline.js';
import { ci } from './ci.js';
import { completion } from './completion.js';
import { diff } from './diff.js';
import { exportCommand } from './export.js';
import { flow } from './flow/index.js';
import { audit } from './history/audit.js';
import { disown } from './history/disown.js';
import { list as historyList } from './history/list.js';
import { regressions } from './history/regressions.js';
import { similar } from './history/similar.js';
import { summary } from './history/summary.js';
import { timeline } from './history/timeline.js';
import { trends } from './history/trends.js';
import { hook } from './hook/index.js';
import { init } from './init.js';
import { list as keyList } from './key/list.js';
import { create } from './key/new.js';
import { revoke } from './key/revoke.js';
import { trust } from './key/trust.js';
import { lint } from './lint.js';
import { list } from './list.js';
import { regen } from './regen.js';
import { repin } from './repin.js';
import { resolve } from './resolve.js';
import { retire } from './retire.js';
import { rule } from './rule/index.js';
import { scan } from './scan.js';
import { scope } from './scope.js';
import { spec } from './spec/index.js';
import { task } from './task/index.js';
import { verify } from './verify.js';

const history: Group = {
  name: 'history',
  summary: 'Ask the history: regressions and their culprits, timelines, audit',
  commands: [regressions, summary, historyList, timeline, trends, similar, audit, disown],
};

/** In the order of the help. */
export const SECTIONS: { title: string; commands: (Command | Group)[] }[] = [
  { title: 'The main four', commands: [regen, verify, history, ci] },
  { title: 'Fixes', commands: [scan, init, add, amend, retire, list, lint, repin, resolve] },
  {
    title: 'Changes and their evidence',
    commands: [
      baseline,
      diff,
      scope,
      { name: 'task', summary: 'Tick tasks only on evidence', commands: task },
      { name: 'spec', summary: 'Approve, check and audit specs', commands: spec },
      { name: 'rule', summary: "Write, test, bless and run the project's own checks", commands: rule },
      { name: 'flow', summary: 'Take work through enforced phases, on the record', commands: flow },
    ],
  },
  {
    title: 'Set-up and output',
    commands: [
      { name: 'key', summary: 'Make, trust and revoke signing keys', commands: [create, trust, keyList, revoke] },
      { name: 'hook', summary: 'Enforce the gates in Git and in Claude Code', commands: hook },
      exportCommand,
      completion,
    ],
  },
];

export const TOP: Group = {
  name: 'witness',
  summary: 'Checks claims about a repository against its bytes, and signs the results into a ledger',
  commands: SECTIONS.flatMap(({ commands }) => commands),
};
