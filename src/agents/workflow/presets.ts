import * as v from 'valibot';
import { WitnessError } from '../../../ledger/errors.js';
import type { Config } from '../../config/config.js';
import { type Definition, DefinitionSchema, PERSON } from '../../config/workflow.js';

type Draft = v.InferInput<typeof DefinitionSchema>;

const OPENSPEC: Draft = {
  phases: [
    { name: 'phase1_context' },
    { name: 'phase2_analyse' },
    { name: 'phase3_spec', kind: 'spec' },
    { name: 'phase4_approved', kind: 'approval' },
    { name: 'phase5_tdd_red', kind: 'red' },
    { name: 'phase6_implement', kind: 'implement', gates: ['spec'] },
    { name: 'phase6b_adversary', kind: 'review' },
    { name: 'phase7_validate', kind: 'validation' },
    { name: 'phase8_complete' },
  ],
};

const tested = (name: string, directive: string) =>
  ({ name, role: 'verify', check: 'commands', mender: 'dev', directive }) as const;

const SPEC = {
  name: 'spec',
  role: 'spec',
  check: 'audit',
  directive:
    'Write the spec, with Given / When / Then acceptance criteria, and list its path among your artifacts. Say nothing that neither the request nor the codebase says: ask with NEEDS_INPUT.',
} as const;

const BUILD: Draft['phases'] = [
  {
    name: 'compile',
    role: 'spec',
    directive: 'Turn each criterion into a test, and name it in a Test: line of the spec. Write no other code.',
  },
  {
    name: 'red',
    kind: 'red',
    role: 'verify',
    check: 'red',
    mender: 'spec',
    directive: 'Run the new tests. PASS means that they fail, and for want of the feature.',
  },
  {
    name: 'tdd',
    kind: 'implement',
    gates: ['spec', 'red'],
    role: 'dev',
    directive: 'Make the tests pass with as little code as will do. Change neither them nor the spec.',
  },
  tested('green', 'Run the tests. PASS means that they all pass.'),
  { name: 'simplify', role: 'dev', directive: 'Simplify what you have written, without changing what it does.' },
  tested('post-simplify-verify', 'Run the tests again. PASS means that the simplification has broken nothing.'),
  tested('regression', 'Run every check of the project. PASS means that nothing else is broken.'),
  {
    name: 'review',
    kind: 'review',
    role: 'review',
    check: 'review',
    mender: 'dev',
    directive:
      'Review the change against the spec. In details, give findings, each with a title and a confidence from 0 to 100.',
  },
  { name: 'docs', role: 'docs', directive: 'Bring the docs up to date. Change no code.' },
];

/** A pass leads on. A failure goes back to the role that can mend it, or to the person if that role's turn has not come. */
function routed(phases: Draft['phases']): Draft {
  const homes: Record<string, string> = { spec: 'spec', dev: 'tdd', verify: 'green', review: 'review', docs: 'docs' };
  const exceptions: Record<string, Record<string, string>> = {
    red: { spec: 'compile' },
    'post-simplify-verify': { dev: 'simplify' },
  };
  const routes = phases.flatMap(({ name, role }, index) => {
    const failures = Object.entries(homes).map(([responsibility, home]) => {
      const reached = phases.slice(0, index).some((earlier) => earlier.name === home);
      const to = exceptions[name]?.[responsibility] ?? (responsibility === role ? name : reached ? home : PERSON);
      return { phase: name, status: 'FAIL' as const, responsibility, to };
    });
    return role ? [{ phase: name, status: 'PASS' as const, to: phases[index + 1]?.name ?? PERSON }, ...failures] : [];
  });
  return { phases, routes };
}

const PRESETS: Record<string, () => Draft> = {
  openspec: () => OPENSPEC,
  'spec-build': () => routed([SPEC, ...BUILD, { name: 'finalize' }]),
  'spec-forge': () => ({
    ...routed([
      {
        name: 'worktree',
        role: 'dev',
        directive:
          'Give this work a branch of its own. If you add a worktree for it, run `witness flow resume` there with the run_id.',
      },
      SPEC,
      {
        name: 'plan',
        role: 'spec',
        directive: 'Break the spec into small tasks, each of which can be tested and committed by itself.',
      },
      ...BUILD,
      {
        name: 'finish',
        choices: ['merge', 'pull-request', 'keep', 'discard'],
        directive: 'What is to become of the branch?',
      },
      { name: 'finalize' },
    ]),
    commitPerTask: true,
    debugging: {
      after: 3,
      directive:
        'Stop guessing, and debug: reproduce the failure, find its root cause, and test one hypothesis at a time before you change code.',
    },
  }),
};

/** A red phase cannot be skipped. Its gate stands before the implementation, after which the tests no longer fail. */
function withRedGate(definition: Definition): Definition {
  const { phases } = definition;
  const red = phases.findIndex(({ kind }) => kind === 'red');
  const implement = phases.findIndex(({ kind }) => kind === 'implement');
  if (red < 0) return definition;
  const gated = Math.min(Math.max(red + 1, implement), phases.length - 1);
  return {
    ...definition,
    phases: phases.map((phase, at) =>
      at === gated && !phase.gates.includes('red') ? { ...phase, gates: [...phase.gates, 'red'] } : phase,
    ),
  };
}

/** The team's own go before ours. */
export function presetNamed(name: string, { workflow }: Config): Definition {
  const own = Object.hasOwn(workflow.presets, name) ? workflow.presets[name] : undefined;
  if (own) return withRedGate(own);
  if (Object.hasOwn(PRESETS, name)) return withRedGate(v.parse(DefinitionSchema, PRESETS[name]?.()));
  const names = new Set([...Object.keys(PRESETS), ...Object.keys(workflow.presets)]);
  throw new WitnessError('usage', `there is no preset ${JSON.stringify(name)}. There are: ${[...names].join(', ')}`);
}
