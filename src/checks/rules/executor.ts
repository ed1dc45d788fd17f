// Runs a rule on one root: the repository, its base, or a fixture. There is no other way to run one.
import { lstatSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import * as v from 'valibot';
import { ifExists, WitnessError } from '../../../ledger/errors.js';
import { JsonDocument } from '../../base/json/document.js';
import { SOURCE_LIMIT } from '../../base/limits.js';
import { normalizePath, pathInside } from '../../base/paths.js';
import { masked } from '../../base/secrets.js';
import { matcher } from '../../config/patterns.js';
import { attempt } from '../../workspace/committed.js';
import { readFile } from '../../workspace/files.js';
import { execute, type Supervision, succeeded } from '../execute.js';
import type { Rule } from './rule.js';

const OutputSchema = v.object({
  findings: v.array(
    v.object({ file: v.string(), line: v.nullish(v.pipe(v.number(), v.safeInteger()), null), message: v.string() }),
  ),
});

export interface RuleFinding {
  /** The rule's. */
  id: string;
  file: string;
  line: number | null;
  message: string;
}

export type Checked =
  | { kind: 'ran'; files: number; findings: RuleFinding[] }
  /** The narrowing has left no file, so the check was not started. */
  | { kind: 'unreached'; by: 'files' | 'contains'; why: string }
  | { kind: 'broken'; why: string };

export const findingsOf = (checked: Checked | undefined) => (checked?.kind === 'ran' ? checked.findings : []);

/** `paths` are all of the root's. */
export async function runCheck(rule: Rule, root: string, paths: string[], { signal }: Supervision): Promise<Checked> {
  const { contains } = rule;
  const matches = matcher(rule.files);
  const statsOf = (path: string) => ifExists(() => lstatSync(join(root, path)));
  // Node cannot name such a file, and passing over it would hide it.
  const misnamed = paths.find((path) => path.includes('\ufffd') && matches(path) && !statsOf(path));
  if (misnamed) return { kind: 'broken', why: `the name of ${misnamed} is not UTF-8. Rename it.` };
  const named = paths.filter((path) => matches(path) && statsOf(path)?.isFile());
  if (named.length === 0) return { kind: 'unreached', by: 'files', why: `no file matches ${rule.files.join(', ')}` };
  const files = named.filter(
    (path) => contains === undefined || readFile(join(root, path), path, SOURCE_LIMIT)?.includes(contains),
  );
  if (files.length === 0)
    return { kind: 'unreached', by: 'contains', why: `no file contains ${JSON.stringify(contains)}` };

  const execution = await execute(rule.argv, {
    cwd: rule.folder,
    input: JSON.stringify({ root, files }),
    timeoutMs: rule.timeoutMs,
    // A cache in the rule's folder would void its blessing.
    env: { PYTHONDONTWRITEBYTECODE: '1' },
    signal,
  });
  if (!succeeded(execution)) {
    const said = execution.stderr.tail.split('\n').find((line) => /error/i.test(line)) ?? execution.stderr.tail;
    return { kind: 'broken', why: `the check ${execution.why}${said.trim() && `: ${said.trim().slice(0, 300)}`}` };
  }
  const output = await attempt(() => new JsonDocument('its output', execution.stdout.kept).check(OutputSchema));
  if (output instanceof WitnessError)
    return { kind: 'broken', why: `the check did not print {"findings": […]}: ${output.message}` };
  // The same finding must read the same under any root.
  const findings = output.findings.map(({ file, line, message }) => ({
    id: rule.id,
    file: (isAbsolute(file) ? pathInside(root, file) : normalizePath(file)) ?? file,
    // Services refuse a report with a line 0.
    line: line !== null && line > 0 ? line : null,
    message: masked(message).replaceAll(join(root, '/'), ''),
  }));
  return { kind: 'ran', files: files.length, findings };
}
