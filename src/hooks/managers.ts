// Programs that write Git's hooks themselves, and so replace ours when they next install theirs.
import { existsSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';

/** A merge without conflicts runs the second, and not the first (githooks(5)). */
const STAGED_HOOKS = ['pre-commit', 'pre-merge-commit'] as const;
export const GIT_HOOKS = [...STAGED_HOOKS, 'commit-msg'] as const;

export interface ManagerEntry {
  name: 'husky' | 'lefthook' | 'pre-commit';
  /** From the top of the working tree. Each of them needs the entry. */
  files: string[];
  entry: string;
  /** What makes the manager install the hooks that the entry names. */
  command?: string;
}

const LEFTHOOK_FILES = ['', '-local'].flatMap((local) =>
  ['', '.', '.config/'].flatMap((prefix) =>
    ['yml', 'yaml', 'toml', 'json', 'jsonc'].map((extension) => `${prefix}lefthook${local}.${extension}`),
  ),
);

/** Husky points Git to `_` in its folder, and writes that anew. Before version 9 it pointed Git to the folder itself. */
function huskyFolder(top: string, hooks: string): string | undefined {
  if (basename(hooks) === '_' && existsSync(join(hooks, 'h'))) return dirname(hooks);
  const usual = join(top, '.husky');
  return hooks !== usual && existsSync(usual) ? usual : undefined;
}

/** For each manager in use, how to have it run our commands. `call` makes a line of shell without single quotes. */
export function managerEntries(top: string, hooks: string, call: (words: string) => string): ManagerEntry[] {
  const [staged, message] = [call('pre-commit --no-scan'), call('commit-msg "$1"')];
  const found = (names: string[]) => names.find((name) => existsSync(join(top, name)));
  const husky = huskyFolder(top, hooks);
  const lefthook = found(LEFTHOOK_FILES);
  const preCommit = found(['.pre-commit-config.yaml']);
  const entries: ManagerEntry[] = [];
  if (husky) {
    const filesOf = (...names: string[]) => names.map((name) => relative(top, join(husky, name)));
    entries.push(
      { name: 'husky', files: filesOf(...STAGED_HOOKS), entry: staged },
      { name: 'husky', files: filesOf('commit-msg'), entry: message },
    );
  }
  if (lefthook) {
    const entry = GIT_HOOKS.map(
      (hook) =>
        `${hook}:\n  commands:\n    witness:\n      run: '${hook === 'commit-msg' ? message.replace('$1', '{1}') : staged}'`,
    ).join('\n');
    entries.push({ name: 'lefthook', files: [lefthook], entry, command: 'lefthook install' });
  }
  if (preCommit) {
    const entry = [
      'repos:',
      '  - repo: local',
      '    hooks:',
      '      - id: witness-staged',
      '        name: witness hook pre-commit',
      `        entry: sh -c '${staged}'`,
      '        language: system',
      '        always_run: true',
      '        pass_filenames: false',
      `        stages: [${STAGED_HOOKS.join(', ')}]`,
      '      - id: witness-message',
      '        name: witness hook commit-msg',
      `        entry: sh -c '${message}' sh`,
      '        language: system',
      '        always_run: true',
      '        stages: [commit-msg]',
    ].join('\n');
    // It keeps a hook that was there, and runs that too: ours would run twice.
    const command = `witness hook uninstall git && pre-commit install ${GIT_HOOKS.map((hook) => `-t ${hook}`).join(' ')}`;
    entries.push({ name: 'pre-commit', files: [preCommit], entry, command });
  }
  return entries;
}
