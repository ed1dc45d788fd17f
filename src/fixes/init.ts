import { existsSync, lstatSync } from 'node:fs';
import { replaceFile } from '../../ledger/replace.js';
import { DOCUMENT_LIMIT } from '../base/limits.js';
import { findTestCommand } from '../checks/test-command.js';
import { CONFIG_FILE } from '../config/config.js';
import { readFile } from '../workspace/files.js';
import { Workspace, type WorkspaceOptions } from '../workspace/workspace.js';
import { EMPTY_LIST } from './list-edit.js';
import { splitList } from './split.js';

export interface InitResult {
  ok: true;
  /** The files that were created or, for `.gitattributes`, added to. */
  created: string[];
}

/**
 * Creates what is missing: an empty fix list, an empty history, the history's line in `.gitattributes`, and a config
 * where the project shows how its tests are run.
 * With `split`, each fix gets a file of its own, those of an existing list too.
 */
export function init(options: WorkspaceOptions & { split?: boolean } = {}): Promise<InitResult> {
  return Workspace.useLocked(options, async (workspace) => {
    const { fixes, history } = workspace.files();
    const created: string[] = [];
    for (const file of [fixes, history]) {
      if (!file || existsSync(file.absolute)) continue;
      replaceFile(file.absolute, file === fixes ? EMPTY_LIST : '');
      created.push(file.name);
    }
    if (options.split) created.push(...splitList(workspace).written.filter((name) => !created.includes(name)));
    created.push(...addAttributes(workspace));
    if (addConfig(workspace)) created.push(CONFIG_FILE);
    return { ok: true, created };
  });
}

function addConfig(workspace: Workspace): boolean {
  const { absolute } = workspace.fileAt(CONFIG_FILE);
  const command = lstatSync(absolute, { throwIfNoEntry: false }) ? undefined : findTestCommand(workspace.root);
  if (command) replaceFile(absolute, `${JSON.stringify({ commands: [{ name: 'test', ...command }] }, null, 2)}\n`);
  return command !== undefined;
}

/** Returns the file's name if it has written it. */
export function addAttributes(workspace: Workspace): string[] {
  const path = workspace.files().history?.path;
  if (path === undefined) return [];
  const file = workspace.fileAt('.gitattributes');
  const bytes = readFile(file.absolute, file.name, DOCUMENT_LIMIT) ?? Buffer.alloc(0);
  const text = bytes.toString();
  const literal = path.replace(/[*?[]|^[#!]/g, '\\$&');
  const pattern = /[\s"]/.test(literal) ? JSON.stringify(literal) : literal;
  // Any merge setting of the user's own stands.
  const setsMerge = (line: string, start: string) =>
    line.startsWith(start) && /^\s(?:.*\s)?[-!]?merge\b/.test(line.slice(start.length));
  const lines = text.split('\n').map((line) => line.trim());
  if (lines.some((line) => setsMerge(line, pattern) || setsMerge(line, `/${pattern}`))) return [];
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  // With LF on every checkout, lines keep the offsets that let readers stop early.
  const line = `${text === '' || text.endsWith('\n') ? '' : eol}${pattern} merge=union eol=lf${eol}`;
  replaceFile(file.absolute, Buffer.concat([bytes, Buffer.from(line)]));
  return [file.name];
}
