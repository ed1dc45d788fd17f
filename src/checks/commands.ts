import { join } from 'node:path';
import * as v from 'valibot';
import { sha256 } from '../../ledger/canonical.js';
import { replaceFile } from '../../ledger/replace.js';
import { failed, notRun, type Outcome, passed } from '../base/outcome.js';
import { counted } from '../base/wording.js';
import type { TrustedCommand } from '../config/config.js';
import { textAt } from '../workspace/files.js';
import type { Workspace } from '../workspace/workspace.js';
import { type Captured, ENDINGS, type Execution, execute, type Supervision, succeeded } from './execute.js';

/** `sha256` is of what was kept, and `bytes` counts all that was printed. */
const OutputSchema = v.object({
  sha256: v.pipe(v.string(), v.hexadecimal()),
  bytes: v.number(),
  truncated: v.boolean(),
});

export const CommandRecordSchema = v.object({
  name: v.string(),
  argv: v.array(v.string()),
  /** Set for an agent, of whose command line only the program's name is kept. */
  argvSha256: v.optional(v.string()),
  required: v.boolean(),
  outcome: v.picklist(['passed', 'failed']),
  ending: v.picklist(ENDINGS),
  exitCode: v.nullable(v.number()),
  why: v.string(),
  durationMs: v.number(),
  output: v.object({ stdout: OutputSchema, stderr: OutputSchema }),
});

export type CommandRecord = v.InferOutput<typeof CommandRecordSchema>;

/** With the end of each stream, and the files that hold them, where this machine has those. */
export interface CommandResult extends CommandRecord {
  stdout: string | null;
  stderr: string | null;
  outputFiles: { stdout: string; stderr: string };
}

const outputPath = (workspace: Workspace, hash: string) => join(workspace.localState, 'output', hash);

export async function recordOf(
  workspace: Workspace,
  { name, argv, required }: Pick<TrustedCommand, 'name' | 'argv' | 'required'>,
  { stdout, stderr, ...execution }: Execution,
): Promise<CommandRecord> {
  const keep = ({ kept, bytes, tail }: Captured) => {
    const hash = sha256(kept);
    replaceFile(outputPath(workspace, hash), kept);
    replaceFile(`${outputPath(workspace, hash)}.tail`, tail);
    return { sha256: hash, bytes, truncated: bytes > kept.length };
  };
  const output = await workspace.locked(async () => ({ stdout: keep(stdout), stderr: keep(stderr) }));
  return { name, argv, required, outcome: succeeded(execution) ? 'passed' : 'failed', ...execution, output };
}

export function withOutput(workspace: Workspace, record: CommandRecord): CommandResult {
  const stdout = outputPath(workspace, record.output.stdout.sha256);
  const stderr = outputPath(workspace, record.output.stderr.sha256);
  const tail = (path: string) => textAt(`${path}.tail`) ?? null;
  return { ...record, stdout: tail(stdout), stderr: tail(stderr), outputFiles: { stdout, stderr } };
}

/** One after another, from the root. A failure does not stop the rest. */
export async function runCommands(
  workspace: Workspace,
  commands: TrustedCommand[],
  { signal, onOutput }: Supervision,
  env?: Record<string, string>,
): Promise<CommandRecord[]> {
  const records: CommandRecord[] = [];
  for (const command of commands) {
    const { argv, timeoutMs } = command;
    const execution = await execute(argv, { cwd: workspace.root, timeoutMs, signal, onOutput, env });
    records.push(await recordOf(workspace, command, execution));
    if (execution.ending === 'cancelled') break;
    if (!command.required && !succeeded(execution))
      workspace.note(`The optional command ${command.name} ${execution.why}.`);
  }
  return records;
}

export function requiredPassed(records: CommandRecord[]): Outcome {
  const required = records.filter((record) => record.required || record.ending === 'cancelled');
  const failures = required.filter(({ outcome }) => outcome === 'failed');
  if (failures.length > 0) return failed(failures.map(({ name, why }) => `${name} ${why}`).join('; '));
  if (required.length === 0) return notRun('the config has no required command');
  return passed(`${counted(required.length, 'required command')} passed`);
}
