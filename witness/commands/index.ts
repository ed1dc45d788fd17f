import type { Group } from '../command.js';
import { backports } from './backports.js';
import { baseline } from './baseline.js';
import { ci } from './ci.js';
import { completion } from './completion.js';
import { contains } from './contains.js';
import { diff } from './diff.js';
import { exportCommand } from './export.js';
import { FIX_LIST } from './fix-list.js';
import { flow } from './flow.js';
import { history } from './history.js';
import { hook } from './hook.js';
import { key } from './key.js';
import { prove } from './prove.js';
import { regen } from './regen.js';
import { report } from './report.js';
import { resolve } from './resolve.js';
import { rule } from './rule.js';
import { scan } from './scan.js';
import { scope } from './scope.js';
import { spec } from './spec.js';
import { task } from './task.js';
import { verify } from './verify.js';

/** In the order of the help and the manual page. A command exists only by being listed here. */
const SECTIONS: NonNullable<Group['sections']> = [
  { title: 'Sign your fixes into a ledger, and check it', commands: [regen, verify, history, resolve, key] },
  { title: 'Did this change take back earlier work?', commands: [scan, ci] },
  { title: 'Is this fix in that release?', commands: [contains, backports] },
  { title: 'Does this test prove it?', commands: [prove] },
  { title: 'Keep a list of fixes by hand', commands: FIX_LIST },
  { title: "Check a coding agent's work", commands: [task, spec, rule, flow, baseline, diff, scope] },
  { title: 'Reports and set-up', commands: [report, exportCommand, hook, completion] },
];

export const TOP: Group = {
  name: 'witness',
  summary: 'Checks claims about a repository against its bytes, and signs the results into a ledger',
  sections: SECTIONS,
  commands: SECTIONS.flatMap(({ commands }) => commands),
};
