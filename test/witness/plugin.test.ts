import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { presetNamed } from '../../src/agents/workflow/presets.js';
import { parseConfig } from '../../src/config/config.js';
import { rolesOf } from '../../src/config/workflow.js';
import { claudeHooks } from '../../src/hooks/install.js';
import { project } from '../support/flows.js';
import { PROJECT, Sandbox } from '../support/sandbox.js';

test("the plugin's command may run what it names, and nothing that writes", () => {
  expect(new Sandbox(PROJECT).lines('examples/claude-plugin/commands/triage.md')).toContain(
    'allowed-tools: Bash(git witness history:*), Bash(git witness verify:*), Bash(git show:*)',
  );
});

test('the plugin has the same hooks', () => {
  expect(new Sandbox(PROJECT).readJson('examples/claude-plugin/hooks/hooks.json').hooks).toEqual(claudeHooks());
});

const partsOf = (path) => {
  const [, head, body] = /^---\n(.*?)\n---\n(.*)$/s.exec(new Sandbox(PROJECT).read(`examples/claude-plugin/${path}`));
  return { ...parse(head), body };
};

test.each(['spec-build', 'spec-forge'])('the command %s starts its preset, whose roles all have an agent', (preset) => {
  const { body, ...head } = partsOf(`commands/${preset}.md`);
  expect(head).toMatchObject({ 'disable-model-invocation': true, 'argument-hint': expect.any(String) });
  expect(head['allowed-tools']).not.toMatch(/answer|approve|limit|phase/);
  const verdictOf = (role) => /```json\n(.*?)```/s.exec(partsOf(`agents/${role}.md`).body)[1];
  for (const role of rolesOf(presetNamed(preset, parseConfig()))) {
    const { name, description, tools } = partsOf(`agents/${role}.md`);
    expect([name, JSON.parse(verdictOf(role)).agent, typeof description]).toEqual([role, role, 'string']);
    expect(/Edit|Write/.test(tools)).toBe(!['verify', 'review'].includes(role));
  }
  const repo = project({}, { 'request.txt': ['Show the total'] });
  const [start, next, submit] = [...body.matchAll(/`git witness (flow [^`]*)`/g)].map(([, words]) =>
    words.replace('<id>', 'total').replace('<file>', 'request.txt').split(' '),
  );
  repo.ok(...start);
  expect(repo.json(0, 'flow', 'status').preset).toBe(preset);
  const { agent } = JSON.parse(repo.ok(...next).stdout);
  expect(JSON.parse(repo.piped(verdictOf(agent), ...submit).stdout).claimed).toBe('PASS');
});
