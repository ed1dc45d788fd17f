import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { Flow } from '../../src/agents/workflow/flow.js';
import { startFlow } from '../../src/index.js';
import { Workspace } from '../../src/workspace/workspace.js';
import { CODE, project, review, SPEC, SPEC_FILE, TESTS } from '../support/flows.js';
import { PROJECT, Sandbox } from '../support/sandbox.js';
import { outcomes } from '../support/scripts.js';

test("a workflow that 0.1 has started can finish by that release's gates, and gets that release's log", async () => {
  const stored = new Sandbox(PROJECT).readJson('test/formats/samples/0.1.json')['.witness/workflows/round.jsonl'];
  const { definition } = JSON.parse(stored.split('\n')[0]).start;
  const repo = project({}, { [SPEC_FILE]: SPEC, ...TESTS });
  await startFlow({ ...repo.options, id: 'total' });
  await Workspace.use(repo.options, async (workspace) => {
    const { countsWork: _, ...today } = Flow.named(workspace, 'total').state.start;
    const start = { ...today, definition };
    repo.write({ '.witness/workflows': null });
    await Flow.fresh(workspace, start).record({ type: 'start', start, spec: SPEC_FILE }, {});
  });
  repo.ok('spec', 'approve', SPEC_FILE);
  repo.ok('flow', 'phase', 'phase6_implement');
  review(repo.write(CODE));
  const { conditions, log } = repo.json(0, 'flow', 'complete');
  expect(outcomes(conditions, 'not-run')).toEqual(['red']);
  expect(parse(repo.read(log)).phases_skipped).toEqual(expect.arrayContaining(['phase5_tdd_red', 'phase6b_adversary']));
});
