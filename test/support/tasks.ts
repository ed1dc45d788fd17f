import { expect } from 'vitest';
import { CONFIG, Sandbox } from './sandbox.js';
import { script, shell } from './scripts.js';

export const TASKS = '\ufeff# Plan é\r\n\r\n- [ ] 1. Cart\r\n  -   [ ] 1.1 Add the total\r\n- [ ] 2. Ship';
export const WORK = "write('src/total.js', 'total\\n');";
export const TEST = {
  name: 'test',
  argv: shell('echo checking; test -e src/total.js || exit 3'),
};

/** Its command proves `WORK`. Other work needs no proof, since these runs are about the other conditions. */
export function planned(config = {}, files = {}) {
  return Sandbox.repository({
    'tasks.md': TASKS,
    'spec.md': ['# Spec'],
    [CONFIG]: { commands: [TEST], runner: { requireProof: false }, ...config },
    ...files,
  });
}

/** Runs task 1.1. Only a verified run may exit 0. */
export function attempt(repo, code, ...flags) {
  const { status, stdout, output } = repo.witness(
    'task',
    'run',
    'tasks.md',
    '1.1',
    '--json',
    ...flags,
    '--',
    ...script(code),
  );
  const result = JSON.parse(stdout);
  expect(status, output).toBe(result.status === 'verified' ? 0 : 1);
  return result;
}
