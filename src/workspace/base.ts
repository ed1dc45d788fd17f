import { WitnessError } from '../../ledger/errors.js';
import { requireText } from '../base/options.js';
import { shellWord, short } from '../base/wording.js';
import type { Repository } from '../git/repository.js';
import { type CiEvent, ciEvent, type Proposal } from './ci-event.js';
import type { Workspace } from './workspace.js';

export interface Base {
  /** What it was called, by the user or the CI service. */
  ref: string;
  /** The base's newest commit, which says whose keys are trusted. */
  tip: string;
  /** What the working tree is compared with: the merge base. */
  commit: string;
}

/** Undefined on the first push of the default branch, before which there is nothing. */
export async function findBase(workspace: Workspace, revision: string | undefined): Promise<Base | undefined> {
  const repository = workspace.requireRepository('a base');
  const head = await repository.head();
  if (!head)
    throw new WitnessError(
      'no-base',
      'this repository has no commit yet, so there is no base. `witness verify` needs none.',
    );
  const finder = new BaseFinder(repository, head);
  return revision === undefined
    ? finder.forEvent(ciEvent(workspace.env))
    : finder.named(requireText(revision, '--base'));
}

class BaseFinder {
  readonly #repository: Repository;
  readonly #head: string;

  constructor(repository: Repository, head: string) {
    this.#repository = repository;
    this.#head = head;
  }

  async named(ref: string, revision = ref): Promise<Base> {
    const tip = await this.#repository.resolveTyped(revision);
    if (!tip) throw this.#absent(`the base ${ref} is not in this clone`, ref, await this.#otherMain(ref));
    const commit = await this.#mergeBase(tip);
    if (commit) return { ref, tip, commit: await this.#onceMerged(commit, tip) };
    if (this.#shallow) throw this.#absent(`this shallow clone does not reach back to where HEAD and ${ref} part`, ref);
    throw new WitnessError(
      'no-base',
      `HEAD and ${ref} have no commit in common. Pass the branch that this one is for as --base.`,
    );
  }

  async forEvent(event: CiEvent): Promise<Base | undefined> {
    if (event.kind === 'proposal') return this.#forProposal(event);
    if (event.kind === 'push') return this.#forPush(event);
    return this.#defaultBranch(event.defaultBranch);
  }

  get #shallow(): boolean {
    return this.#repository.boundary().size > 0;
  }

  async #forProposal({ branch, commit, head, fork, exact }: Proposal): Promise<Base> {
    if (exact && commit) return this.named(commit);
    // GitHub checks out a merge into the target as it is now, which may be newer than the event says.
    const [first, second] = (await this.#repository.commit(this.#head)).parents;
    if (first && head !== undefined && second === head) return this.named(first);
    if (branch && (!commit || (await this.#isTarget(`refs/remotes/origin/${branch}`, commit, fork))))
      return this.#ofOrigin(branch);
    if (commit) return this.named(commit);
    throw new WitnessError(
      'no-base',
      'the event does not say which branch this is for, so nothing was checked. Name it, as in: witness ci --base origin/main',
    );
  }

  /** Origin's branch is not the target if it is a fork's, is older than the event's `commit`, or has HEAD in it. */
  async #isTarget(remote: string, commit: string, fork: string | undefined): Promise<boolean> {
    const repository = this.#repository;
    const url = fork && (await (await repository.backend()).originUrl());
    const origin = url
      ?.replace(/\.git$/, '')
      .split(/[:/]/)
      .slice(-2)
      .join('/');
    if (fork && origin?.toLowerCase() === fork.toLowerCase()) return false;
    return (await repository.holds(remote, commit)) && !(await repository.holds(remote, this.#head));
  }

  async #forPush({ before, forced, branch, defaultBranch }: CiEvent & { kind: 'push' }): Promise<Base | undefined> {
    const tip = before && (await this.#repository.resolve(before));
    if (tip && (await this.#mergeBase(tip)) === tip) return { ref: short(tip), tip, commit: tip };
    // The default branch is its own merge base, against which nothing could fail. What it was before is the measure.
    if (branch !== undefined && branch === defaultBranch) {
      if (before && !tip)
        throw this.#absent(`the commit before this push, ${short(before)}, is not in this clone`, before);
      return tip ? { ref: short(tip), tip, commit: tip } : undefined;
    }
    // GitLab does not say whether a push was forced, and a shallow clone cannot tell.
    if (before && !forced && this.#shallow) return this.named(before);
    return this.#defaultBranch(defaultBranch);
  }

  async #defaultBranch(name: string | undefined): Promise<Base> {
    if (name) return this.#ofOrigin(name);
    for (const branch of ['HEAD', 'main', 'master'])
      if (await this.#repository.resolve(`refs/remotes/origin/${branch}`)) return this.#ofOrigin(branch);
    throw new WitnessError(
      'no-base',
      'there is no base to compare with. Pass the branch that this one is for, as in: witness ci --base main',
    );
  }

  /** By its full name, since a tag or a local branch may be called `origin/main` too. */
  #ofOrigin(branch: string): Promise<Base> {
    return this.named(`origin/${branch}`, `refs/remotes/origin/${branch}`);
  }

  async #mergeBase(tip: string): Promise<string | undefined> {
    // A shallow HEAD hides its parents from Git, even one that has been fetched since.
    if ((await this.#repository.commit(this.#head)).parents.includes(tip)) return tip;
    return (await this.#repository.backend()).mergeBase(this.#head, tip);
  }

  /** While a merge is under way, the working tree also has as much of the base as the other side brings. */
  async #onceMerged(commit: string, tip: string): Promise<string> {
    const backend = await this.#repository.backend();
    const merging = await this.#repository.resolve('MERGE_HEAD');
    const brought = merging && (await backend.mergeBase(merging, tip));
    return brought && (await backend.mergeBase(commit, brought)) === commit ? brought : commit;
  }

  /** The name that this clone has for its main branch, if `ref` is the other usual one. */
  async #otherMain(ref: string): Promise<string | undefined> {
    const other = ref.replace(/(?<=^|^origin\/)(?:main|master)$/, (name) => (name === 'main' ? 'master' : 'main'));
    return other !== ref && (await this.#repository.resolve(other)) ? other : undefined;
  }

  #absent(problem: string, ref: string, meant?: string): WitnessError {
    const branch = ref.replace(/^(?:refs\/remotes\/)?origin\//, '');
    const fetch = (...what: string[]) =>
      ['git fetch', ...(this.#shallow ? ['--unshallow'] : []), 'origin', ...what.map(shellWord)].join(' ');
    let remedy = `Run: ${fetch(`+refs/heads/${branch}:refs/remotes/origin/${branch}`)}`;
    if (/^[0-9a-f]{40,64}$/.test(ref)) remedy = `Run: ${fetch(ref, ...(this.#shallow ? [this.#head] : []))}`;
    else if (/^[0-9a-f]{7,}$|[~^@]/.test(ref)) remedy = `Run: ${fetch()}`;
    else if (branch === ref)
      remedy = `If it is a branch of origin, pass --base ${shellWord(`origin/${ref}`)}. ${remedy}`;
    return new WitnessError(
      'no-base',
      `${problem}, so nothing was checked. ${meant ? `Did you mean ${meant}? ` : ''}${remedy}`,
    );
  }
}
