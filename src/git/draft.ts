// A commit of what is not committed yet. Its objects and its index lie in a folder of ours, so the repository gains nothing.
import { cpSync, mkdirSync, mkdtempSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ifExists } from '../../ledger/errors.js';
import type { Stored } from './checkout.js';
import { borrowed, runGit, storeList, streamGit } from './process.js';
import type { Repository } from './repository.js';

/** Git's own id for lines that are not committed. */
export const UNCOMMITTED = '0'.repeat(40);

const PLAIN = ['core.splitIndex=false', 'core.hooksPath=/dev/null', 'core.safecrlf=false', 'core.looseCompression=0'];

export class Draft {
  readonly #repository: Repository;
  readonly #env: Record<'GIT_INDEX_FILE' | 'GIT_OBJECT_DIRECTORY' | 'GIT_ALTERNATE_OBJECT_DIRECTORIES', string>;

  /** From here on the repository can read what the draft writes. */
  constructor(repository: Repository, scratch: string) {
    const { root, location } = repository;
    const objects = join(mkdtempSync(join(scratch, 'draft-')), 'objects');
    const stores = borrowed.get(root) ?? new Set();
    mkdirSync(objects);
    this.#repository = repository;
    this.#env = {
      GIT_INDEX_FILE: join(objects, '../index'),
      GIT_OBJECT_DIRECTORY: objects,
      GIT_ALTERNATE_OBJECT_DIRECTORIES: storeList([join(location.commonDir, 'objects'), ...stores]),
    };
    borrowed.set(root, stores.add(objects));
    repository.restart(() => stores.delete(objects) && stores.size === 0 && borrowed.delete(root));
  }

  /** Starts from what is staged. `git commit -a` names an index of its own. Its time tells Git which entries to doubt. */
  fromIndex(): void {
    const { top, gitDir } = this.#repository.location;
    const index = resolve(top, process.env.GIT_INDEX_FILE ?? join(gitDir, 'index'));
    ifExists(() => cpSync(index, this.#env.GIT_INDEX_FILE, { preserveTimestamps: true }));
  }

  async fromCommit(commit: string): Promise<void> {
    await this.#git(['read-tree', commit]);
  }

  /** Takes these paths as the working tree has them. */
  async add(paths: string[]): Promise<void> {
    const input = paths.map((path) => `${path}\0`).join('');
    if (input) await this.#git(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], input);
  }

  /** By their paths from the top. Undefined deletes a file. */
  async put(files: Map<string, Stored | undefined>, idLength: number): Promise<void> {
    const lines = [...files].map(([path, one]) => `${one?.mode ?? 0} ${one?.blob ?? '0'.repeat(idLength)}\t${path}\0`);
    await this.#git(['update-index', '--replace', '-z', '--index-info'], lines.join(''));
  }

  write(type: 'blob' | 'commit', content: string | Buffer): Promise<string> {
    return this.#git(['hash-object', '-w', '-t', type, '--stdin'], content);
  }

  tree(): Promise<string> {
    return this.#git(['write-tree', '--missing-ok']);
  }

  /** By whoever would commit now, even if Git does not know their name yet. */
  async commit(parents: string[], message: string): Promise<string> {
    const [tree, variables] = await Promise.all([this.tree(), runGit(this.#repository.root, ['var', '-l'])]);
    const people = ['author', 'committer'].map(
      (role) => `${role} ${new RegExp(`^GIT_${role.toUpperCase()}_IDENT=(.*)`, 'm').exec(variables)?.[1]}`,
    );
    const header = [`tree ${tree}`, ...parents.map((parent) => `parent ${parent}`), ...people];
    return this.write('commit', `${header.join('\n')}\n\n${message.replaceAll('\0', '')}`);
  }

  /** From a commit to the draft, for `git apply`. */
  async patchFrom(commit: string): Promise<Buffer> {
    const flags = ['-r', '-p', '--binary', '--no-renames', '--ignore-submodules=none'];
    const args = ['-c', 'diff.suppressBlankEmpty=false', 'diff-tree', ...flags, commit, await this.tree()];
    const chunks: Buffer[] = [];
    for await (const chunk of streamGit(this.#repository.location.top, args, { env: this.#env })) chunks.push(chunk);
    return Buffer.concat(chunks);
  }

  async #git(args: string[], input?: string | Buffer): Promise<string> {
    const settings = PLAIN.flatMap((setting) => ['-c', setting]);
    return (await runGit(this.#repository.root, [...settings, ...args], { env: this.#env, input: input ?? '' })).trim();
  }
}
