import type { Group } from '../command.js';
import { add } from './add.js';
import { amend } from './amend.js';
import { backports } from './backports.js';
import { baseline } from './baseline.js';
import { ci } from './ci.js';
import { completion } from './completion.js';
import { contains } from './contains.js';
import { diff } from './diff.js';
import { exportCommand } from './export.js';
import { flow } from './flow/index.js';
import { history } from './history/index.js';
import { hook } from './hook/index.js';
import { init } from './init.js';
import { list as keyList } from './key/list.js';
import { create } from './key/new.js';
import { revoke } from './key/revoke.js';
import { trust } from './key/trust.js';
import { lint } from './lint.js';
import { list } from './list.js';
import { prove } from './prove.js';
import { regen } from './regen.js';
import { repin } from './repin.js';
import { report } from './report.js';
import { resolve } from './resolve.js';
import { retire } from './retire.js';
import { rule } from './rule/index.js';
import { scan } from './scan.js';
import { scope } from './scope.js';
import { spec } from './spec/index.js';
import { split } from './split.js';
import { task } from './task/index.js';
import { upgrade } from './upgrade.js';
import { verify } from './verify.js';

const key = { name: 'key', summary: 'Make, trust and revoke signing keys', commands: [create, trust, keyList, revoke] };

/** In the order of the help and the manual page. A command exists only by being listed here. */
const SECTIONS: NonNullable<Group['sections']> = [
  { title: 'Did this change undo a fix?', commands: [scan, ci] },
  { title: 'Is this fix in that release?', commands: [contains, backports] },
  { title: 'Does this test prove it?', commands: [prove] },
  { title: 'Keep a list of fixes', commands: [init, add, list, amend, retire, lint, repin, upgrade, split] },
  { title: 'Sign the list into a ledger, and check it', commands: [regen, verify, history, resolve, key] },
  { title: "Check a coding agent's work", commands: [task, spec, rule, flow, baseline, diff, scope] },
  { title: 'Reports and set-up', commands: [report, exportCommand, hook, completion] },
];

export const TOP: Group = {
  name: 'witness',
  summary: 'Checks claims about a repository against its bytes, and signs the results into a ledger',
  sections: SECTIONS,
  commands: SECTIONS.flatMap(({ commands }) => commands),
};
