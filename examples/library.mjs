// Every export of the library, in one story. Each step starts from what the last one has left.

import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { appendFileSync, copyFileSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import {
  abandonFlow,
  abortTask,
  acceptTask,
  addFix,
  addFromCommit,
  addFromFile,
  amendFix,
  answerFlow,
  approveSpecs,
  auditSpec,
  auditTasks,
  backports,
  baseline,
  checkSpecs,
  ci,
  completeFlow,
  confirmRed,
  contains,
  diff,
  enterPhase,
  exportCsv,
  exportInToto,
  finishTask,
  flowStats,
  flowStatus,
  historyAudit,
  historyDisown,
  historyList,
  historyRegressions,
  historySimilar,
  historySummary,
  historyTimeline,
  historyTrends,
  init,
  lint,
  listFixes,
  listFlows,
  listKeys,
  listTasks,
  newKey,
  nextDirective,
  prove,
  ratifySpec,
  recordReview,
  regen,
  repin,
  report,
  resolve,
  resolveFinding,
  resumeFlow,
  retireFix,
  revokeKey,
  runRules,
  runTask,
  scan,
  scope,
  showTask,
  specStatus,
  startFlow,
  startTask,
  submitVerdict,
  taskStatus,
  testRules,
  traceSpecs,
  trustKey,
  upgrade,
  verify,
  WitnessError,
} from 'git-witness';
import { appendRecord, auditLedger, canonicalJson, readRecords, signingKey } from 'git-witness/ledger';
import { enter, say, witness } from './stage.mjs';

const shell = (script) => execFileSync('sh', ['-ec', script]);
enter();

shell(`
echo '{"commands": [{"name": "test", "argv": ["node", "--test"]}]}' > witness.config.json
cat > cart.js <<'END'
exports.total = (prices) => {
  return prices.reduce((sum, price) => sum + price);
};
END
git add -A
git commit -qm "Add the cart"
git tag v1.0.0
git branch release/1.0

cat > cart.js <<'END'
exports.total = (prices) => {
  if (prices.length === 0) return 0;
  return prices.reduce((sum, price) => sum + price);
};
END
cat > cart.test.js <<'END'
const { equal } = require('node:assert');
require('node:test')('an empty cart costs nothing', () => equal(require('./cart.js').total([]), 0));
END
git add -A
git commit -qm "Fix the total of an empty cart"
git tag v1.1.0

git switch -qc tidy
git checkout -q v1.0.0 cart.js
git commit -qm "Tidy the cart"
`);

say('What has this branch taken back?');
{
  const { ok, lost } = await scan({ base: 'v1.1.0' });
  console.log('ok:', ok);
  for (const { fix, undoneBy } of lost) console.log(`"${undoneBy.subject}" undoes "${fix.subject}"`);
}

say('Which releases have the fix, and does its test prove it?');
{
  const releases = await contains({ fix: 'main', in: ['v*'] });
  for (const { target, verdict } of releases.results) console.log(target, verdict);

  const lacking = await backports({ from: 'main', to: ['release/1.0'] });
  for (const { target, subject } of lacking.results) console.log(`${target} lacks "${subject}"`);

  const proof = await prove({ fix: 'main', signal: AbortSignal.timeout(60_000) });
  console.log(proof.verdict, 'by', proof.tests[0].name);
}

say('A check that cannot be made throws.');
try {
  await contains({ fix: 'no-such-commit', in: ['v*'] });
} catch (error) {
  if (!(error instanceof WitnessError)) throw error;
  console.log(error.code);
}

shell('git switch -q main');

say('Keep a list of fixes, sign it, and verify it.');
await init();
await addFromCommit({ id: 'CART-1', from: 'v1.1.0' });
await addFix({ id: 'CART-2', file: 'cart.js', marker: 'price' });
for (const { id, code } of (await lint()).findings) console.log('weak marker:', id, code);

await amendFix({ id: 'CART-2', marker: 'sum + price', reason: 'The first marker was too common' });
await retireFix({ id: 'CART-2', reason: 'It was never a fix' });
for (const { id, desc, retired } of await listFixes()) console.log(id, retired ? `retired: ${retired}` : desc);
console.log('upgraded:', (await upgrade()).upgraded);

console.log('regen:', (await regen()).status);
console.log('verify:', (await verify()).status);

say('A fix follows its code.');
renameSync('cart.js', 'basket.js');
console.log((await repin({ dryRun: true })).moved);
renameSync('basket.js', 'cart.js');

shell(`
git add -A
git commit -qm "Register the fix"
git switch -qc pull-request
git merge -q --no-edit tidy
`);

say('A merge loses the fix, and the gate sees that.');
{
  console.log('conflicts left:', (await resolve()).conflicts);

  const gate = await ci({ base: 'main' });
  console.log('ok:', gate.ok);
  for (const { id, culprit } of gate.newlyRegressed) console.log(`${id} was lost in "${culprit.subject}"`);
}

say('Ask the history.');
{
  const { entries } = await historyList();
  console.log('snapshots:', entries.length);
  console.log('newly regressed:', (await historySummary()).newlyRegressed);

  const { timeline } = await historyTimeline({ id: 'CART-1' });
  console.log(
    'timeline:',
    timeline.map(({ status }) => status),
  );

  const { regressions } = await historyRegressions();
  console.log('lost in:', regressions[0].culprit.subject);
  console.log('still lost:', (await historyTrends()).stillLost[0].id);

  const { similar } = await historySimilar({ commit: entries[0].commit });
  console.log('the most similar snapshot differs in:', similar[0].differences);
}

say('Audit it, and hand it on.');
{
  appendFileSync('verification-history.jsonl', 'not an entry\n');
  const [{ line, code }] = (await historyAudit()).problems;
  console.log(`line ${line} is ${code}`);
  await historyDisown({ entry: String(line), reason: 'Pasted by mistake' });
  console.log('audit ok:', (await historyAudit()).ok);

  const page = await report({ out: '../report.html' });
  console.log('report:', page.repositories[0].outcome);
  const { rows } = await exportCsv({ write: (text) => appendFileSync('../history.csv', text) });
  console.log('CSV rows:', rows);
  console.log((await exportInToto()).envelope.payloadType);
}

shell(`
git commit -qam "Record the loss"
git switch -q main
echo 'Add a tax of 20 percent to a price.' > request.txt
cat > tax.md <<'END'
## Acceptance Criteria
- AC-1: Given a price, when it is taxed, then 20 percent is added within 5 seconds
  Test: tax.test.js
END
printf '%s\\n' '- [ ] 1. Add the tax' '  - Test: tax.test.js' '- [ ] 2. Tell the accountant' > tasks.md
git add -A
git commit -qm "Plan the tax"
`);

say('A task that your program does.');
{
  await baseline({ name: 'before' });
  const { runId } = await startTask({ file: 'tasks.md', id: '1' });
  console.log('under way:', (await taskStatus()).run.task.text);

  writeFileSync('tax.js', 'exports.taxed = (price) => price * 1.2;\n');
  writeFileSync(
    'tax.test.js',
    `require('node:test')('adds tax', () => require('assert').equal(require('./tax.js').taxed(10), 12));\n`,
  );

  for (const { kind, path } of (await diff({ since: 'before' })).changes) console.log(kind, path);
  console.log('within 10 lines:', (await scope({ since: 'before', maxLoc: 10 })).ok);

  console.log((await finishTask()).status);
  console.log('the evidence is', (await showTask({ runId })).authenticity);
}

say('A task for an agent, which does nothing here.');
{
  const file = 'tasks.md';
  const { id } = (await listTasks({ file })).tasks.find(({ state }) => state === 'open');

  await startTask({ file, id });
  await abortTask();
  console.log((await runTask({ file, id, argv: ['node', '-e', ''] })).status);

  await acceptTask({ file, id, reason: 'Done by phone' });
  for (const { text, evidence } of (await auditTasks({ file })).tasks) console.log(`${text}: ${evidence}`);
}

say('Check, audit and approve a spec.');
{
  const files = ['tax.md'];
  console.log('well formed:', (await checkSpecs({ files })).ok);
  const [{ criteria }] = (await traceSpecs({ files })).specs;
  for (const { id, trace } of criteria) console.log(id, 'is tested by', trace[0].test);

  const [marker] = (await auditSpec({ spec: 'tax.md', intent: 'request.txt' })).markers;
  console.log(marker.question);
  await ratifySpec({ spec: 'tax.md', marker: marker.id });

  await approveSpecs({ files });
  console.log((await specStatus({ files })).specs[0].status);
}

witness(0, 'rule', 'new', 'no-debugger');

say('Run a rule. Only the command line can create one.');
{
  console.log('rules tested:', (await testRules({ dangerouslyRunScripts: true })).tested);

  writeFileSync('draft.js', 'debugger;\n');
  const { findings } = await runRules({ dangerouslyRunScripts: true });
  for (const { id, file, line } of findings) console.log(`${id} at ${file}:${line}`);
  rmSync('draft.js');
}

shell(`
rm -r .witness/rules # a rule that nobody has blessed would stop the workflow
git add -A
git commit -qm "Add the tax"
mkdir ../work
cat > ../work/half.md <<'END'
## Acceptance Criteria
- AC-1: Given a price, when it is on sale, then it is halved
  Test: half.test.js
END
cat > ../work/half.test.js <<'END'
require('node:test')('halves', () => require('assert').equal(require('./half.js').half(10), 5));
END
echo 'exports.half = (price) => price / 2;' > ../work/half.js
`);

say('A workflow, phase by phase.');
{
  const write = (file) => copyFileSync(`../work/${file}`, file);

  await startFlow({ id: 'half', spec: 'half.md' });
  write('half.md');
  await approveSpecs({ files: ['half.md'] }); // once your user has read it
  await enterPhase({ name: 'phase6_implement' }).catch(({ code }) => console.log('before a red test:', code));

  write('half.test.js');
  console.log('red:', (await confirmRed()).ok);
  console.log((await enterPhase({ name: 'phase6_implement' })).phase);
  write('half.js');

  const finding = { title: 'Half a cent is possible', severity: 'LOW', code: 'half.js:1', criterion: 'AC-1' };
  writeFileSync(
    '../review.json',
    JSON.stringify({ verdict: 'VERIFIED', confirmations: ['AC-1'], findings: [finding] }),
  );
  const { findings } = await recordReview({ file: '../review.json' });
  await resolveFinding({ n: findings[0].n, resolution: 'accept', reason: 'The till rounds it' });

  console.log((await completeFlow()).outcome);
}

shell('git stash -qu');

say('The same feature, with the supervisor.');
{
  // A real program would hand the directive to a coding agent here.
  function agent({ phase, context }) {
    if (context.corrections.length === 0) return { status: 'NEEDS_INPUT', diagnostic: { summary: 'How much off?' } };
    const file = { spec: 'half.md', compile: 'half.test.js', tdd: 'half.js' }[phase];
    if (file) copyFileSync(`../work/${file}`, file);
    return { status: 'PASS', diagnostic: { details: phase === 'review' ? { confirmations: ['AC-1'] } : {} } };
  }

  await startFlow({ id: 'sale', preset: 'spec-build', spec: 'half.md' });
  for (;;) {
    const next = await nextDirective();
    if (next.agent !== 'person') {
      const verdict = JSON.stringify({ agent: next.agent, ...agent(next) });
      const { status } = await submitVerdict({ verdict, iteration: next.iteration });
      console.log(`${next.phase} (${next.agent}): ${status}`);
    } else if (next.waiting === 'input')
      await answerFlow({ text: 'Half' }); // your user's answer
    else if (next.waiting === 'gate' && next.phase === 'red')
      await approveSpecs({ files: ['half.md'] }); // and their yes
    else break;
  }
  console.log((await completeFlow()).outcome);
}

say('Resume, give up and count.');
await startFlow({ id: 'coupons' });
await resumeFlow({ id: 'coupons' });
console.log((await flowStatus()).phase);
await abandonFlow({ reason: 'No longer wanted' });

for (const { id, outcome } of (await listFlows()).workflows) console.log(id, outcome);
console.log('closed:', (await flowStats()).workflows);

say("Guard somebody else's fix.");
writeFileSync('UP-1.patch', execFileSync('git', ['show', 'v1.1.0']));
for (const { id, file } of (await addFromFile({ from: 'UP-1.patch' })).fixes) console.log(id, file);

say('Keys.');
{
  const env = { XDG_CONFIG_HOME: `${process.cwd()}/../config` };
  for (const name of ['old', 'new']) {
    const { publicKey } = await newKey({ name, env });
    await trustKey({ name, publicKey, env });
  }
  await revokeKey({ name: 'old', reason: 'Rotated', env });
  for (const { name, status } of await listKeys({ env })) console.log(name, status);
}

say('A ledger of your own.');
{
  const path = '../notes.jsonl';
  const format = { payloadType: 'application/vnd.example.note+json', read: (record) => record.note };
  const key = signingKey(randomBytes(32).toString('hex'));
  const trust = { keys: [{ publicKey: key.publicKey }] };

  await appendRecord(path, format, { note: 'paid 10' }, { key });
  console.log(auditLedger(path, format, { trust }).ok, readRecords(path, format)[0].value);

  writeFileSync(path, readFileSync(path, 'utf8').replace('paid 10', 'paid 99'));
  console.log(auditLedger(path, format, { trust }).problems[0].code);

  await appendRecord(path, format, { signer: 'me' }).catch((error) =>
    console.log(error instanceof WitnessError, error.message),
  );
  console.log(canonicalJson({ b: 1, a: 2 }));
}
