// A workflow's phases, gates and routes are data: a preset's, or a team's own in the config.
import * as v from 'valibot';
import { Argv, about, Count, Limit, Milliseconds, Patterns, RootPath, Text } from './values.js';

export const PERSON = 'person';

const oneOf = <const T extends string[]>(...words: T) => v.picklist(words, `must be one of: ${words.join(', ')}`);

const Kind = oneOf('spec', 'approval', 'red', 'implement', 'review', 'validation');
const Gate = oneOf('spec', 'red', 'review', 'scope');

const PhaseSchema = v.object({
  name: Text,
  kind: about('One phase must be `implement`', v.optional(Kind)),
  gates: about('What must hold to enter or skip it', v.optional(v.array(Gate), [])),
  role: about('Whose turn it is', v.optional(Text)),
  directive: about('What they are told', v.optional(Text)),
  check: about('How their `PASS` is checked', v.optional(oneOf('audit', 'red', 'commands', 'review'))),
  mender: about('The role that gets a `PASS` which does not hold', v.optional(Text)),
  choices: about('Makes it a question to the person, with these answers', v.optional(v.array(Text))),
});

const RouteSchema = v.object({
  phase: about('Where the verdict is given', v.optional(Text, '*')),
  status: about('The verdict', oneOf('PASS', 'FAIL')),
  responsibility: about('The role that it names', v.optional(Text, '*')),
  to: about('A phase, or `person`', Text),
});

const Debugging = v.object({ after: Count, directive: Text });

const Shape = v.object({
  phases: about('The last is that of a success', v.array(PhaseSchema)),
  routes: about('The first match counts. Every case needs one', v.optional(v.array(RouteSchema), [])),
  commitPerTask: about('Code may be committed before the review', v.optional(v.boolean(), false)),
  debugging: about('For the implementing role, after so many failed attempts', v.optional(Debugging)),
});

export type Definition = v.InferOutput<typeof Shape>;
export type Phase = Definition['phases'][number];

export const DefinitionSchema = v.pipe(
  Shape,
  v.rawCheck(({ dataset, addIssue }) => {
    const fault = dataset.typed ? faultOf(dataset.value) : undefined;
    if (fault) addIssue({ message: fault });
  }),
);

const Role = v.object({ argv: Argv, timeoutMs: v.optional(Milliseconds) });
const Keywords = v.object({
  approve: about('Approves the spec', v.optional(v.array(Text), ['approved'])),
  override: about('Overrides an `AMBIGUOUS` review', v.optional(v.array(Text), ['override'])),
});

export const WorkflowSchema = v.object({
  preset: about('For `flow start` without `--preset`', v.optional(Text, 'openspec')),
  presets: about('Your own, by name', v.optional(v.record(v.string(), DefinitionSchema), {})),
  maxFixLoops: about('How often code may go back after a review', v.optional(Limit, 3)),
  maxAttempts: about('Failures in a row, after which the supervisor asks the person', v.optional(Count, 8)),
  logFolder: about('Where logs are written', v.optional(RootPath, '.claude/workflows/_log')),
  coverage: about('The lcov report that the commands write', v.optional(RootPath)),
  roles: about('The program of each role, by name', v.optional(v.record(v.string(), Role), {})),
  keywords: about('What you type in Claude Code', v.optional(Keywords, {})),
  docs: about('Patterns for more docs, which no review is bound to', v.optional(Patterns, [])),
  specs: about('Patterns for specs', v.optional(Patterns, ['/specs/', '/openspec/', '/.kiro/specs/', '/docs/specs/'])),
});

export function rolesOf({ phases }: Definition): string[] {
  return [...new Set(phases.flatMap(({ role }) => role ?? []))];
}

/** A phase's name, or `person`. A failure must name a role. */
export function routeOf(
  definition: Definition,
  phase: string,
  status: string,
  responsibility: string | null,
): string | undefined {
  if (status === 'FAIL' && !rolesOf(definition).includes(responsibility ?? '')) return undefined;
  const matches = (pattern: string, value: string | null) => pattern === '*' || pattern === value;
  return definition.routes.find(
    (route) => matches(route.phase, phase) && route.status === status && matches(route.responsibility, responsibility),
  )?.to;
}

function faultOf(definition: Definition): string | undefined {
  const { phases, routes } = definition;
  const [names, roles] = [phases.map(({ name }) => name), rolesOf(definition)];
  const twin = [...names, PERSON].find((name, index, all) => all.indexOf(name) < index);
  if (twin !== undefined) return `has the phase ${twin} twice, or one of that reserved name`;
  if (!phases.slice(0, -1).some(({ kind }) => kind === 'implement'))
    return 'needs a phase of the kind "implement", and a last phase after it';
  if (phases[0]?.gates.length) return 'cannot have gates on its first phase, which every workflow starts in';
  const unknown = [
    ...routes
      .flatMap(({ phase, to }) => [phase === '*' ? PERSON : phase, to])
      .filter((name) => name !== PERSON && !names.includes(name)),
    ...[...routes.map(({ responsibility }) => responsibility), ...phases.map(({ mender }) => mender ?? '*')].filter(
      (role) => role !== '*' && !roles.includes(role),
    ),
  ][0];
  if (unknown !== undefined) return `names ${unknown}, which is none of its phases or roles`;
  const idle = roles.length > 0 ? phases.slice(0, -1).find(({ role, choices }) => !role && !choices) : undefined;
  if (idle) return `has roles, and none for the phase ${idle.name}`;
  for (const { name } of phases.filter(({ role }) => role)) {
    for (const status of ['PASS', 'FAIL']) {
      const hole = roles.find((role) => routeOf(definition, name, status, role) === undefined);
      if (hole !== undefined)
        return `has a hole in its routes: none for the phase ${name}, status ${status} and responsibility ${hole}`;
    }
  }
  return undefined;
}
