import { closeSync, fsyncSync, openSync, readFileSync, writeSync } from 'node:fs';
import { messageOf, WitnessError } from '../../ledger/errors.js';
import type { Markdown } from '../specs/markdown.js';
import { boxIn, type Task } from '../specs/task-list.js';
import type { OwnFile } from '../workspace/workspace.js';

export interface Tick {
  lines: { before: string; after: string };
  /** Changes the one byte in the box, unless the file is no longer as it was read. */
  write(): void;
}

export function tickFor(file: OwnFile, markdown: Markdown, { line }: Task): Tick {
  const before = markdown.lines[line - 1] ?? '';
  const { column = 0, state } = boxIn(markdown.prose[line - 1] ?? '') ?? {};
  const write = () => {
    let fd: number | undefined;
    try {
      fd = openSync(file.absolute, 'r+');
      if (!readFileSync(fd).equals(markdown.bytes)) throw new Error('it has changed');
      writeSync(fd, 'x', markdown.offsetOf(line - 1, column));
      fsyncSync(fd);
    } catch (error) {
      throw new WitnessError('io', `the box in ${file.name} was not ticked: ${messageOf(error)}`);
    } finally {
      if (fd !== undefined) closeSync(fd);
    }
  };
  if (state === 'done') return { lines: { before, after: before }, write() {} };
  return { lines: { before, after: `${before.slice(0, column)}x${before.slice(column + 1)}` }, write };
}
