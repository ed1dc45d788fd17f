import { readFileSync } from 'node:fs';
import * as v from 'valibot';
import { messageOf, WitnessError } from '../../ledger/errors.js';

/** A pull request, a merge request, or what another run was for. An event may leave out any part of it. */
export interface Proposal {
  kind: 'proposal';
  /** The target, as origin has it. */
  branch?: string;
  /** The target's commit as the event knew it. If that is `exact`, it is the base whatever origin has now. */
  commit?: string;
  exact: boolean;
  /** The commit that is proposed, or else a ref of origin's that leads to it. */
  head?: string;
  headRef?: string;
  /** The fork that it comes from, as `owner/name`. */
  fork?: string;
  /** Set where the service does not check it out. */
  indirect?: boolean;
}

/** What a CI job is running for. */
export type CiEvent =
  | Proposal
  /** `before` is unset on a branch's first push. */
  | { kind: 'push'; before?: string; forced: boolean; branch?: string; defaultBranch?: string }
  | { kind: 'other'; defaultBranch?: string };

const Repo = v.nullish(
  v.object({ id: v.optional(v.number()), full_name: v.optional(v.string()), default_branch: v.optional(v.string()) }),
);
const Side = v.optional(v.object({ sha: v.optional(v.string()), ref: v.optional(v.string()), repo: Repo }));
const Pull = v.nullish(v.object({ base: Side, head: Side }));
const Run = v.object({ event: v.optional(v.string()), head_sha: v.string(), pull_requests: v.nullish(v.array(Pull)) });

const GitHubPayload = v.object({
  pull_request: Pull,
  workflow_run: v.nullish(Run),
  issue: v.nullish(v.object({ number: v.number(), pull_request: v.optional(v.unknown()) })),
  merge_group: v.nullish(v.object({ base_sha: v.string() })),
  before: v.nullish(v.string()),
  forced: v.nullish(v.boolean()),
  ref: v.nullish(v.string()),
  repository: Repo,
});

type Env = Record<string, string | undefined>;

export function ciEvent(env: Env): CiEvent {
  // Gitea and Forgejo set GitHub's variables, and write its events.
  if (env.GITHUB_ACTIONS || env.GITHUB_EVENT_PATH || env.GITHUB_BASE_REF) return gitHubEvent(env);
  return otherEvent(env) ?? gitLabEvent(env);
}

/** Bitbucket Pipelines, Azure Pipelines and Jenkins. */
function otherEvent(env: Env): CiEvent | undefined {
  const target = env.BITBUCKET_PR_DESTINATION_BRANCH || env.SYSTEM_PULLREQUEST_TARGETBRANCH || env.CHANGE_TARGET;
  if (target) {
    const commit = env.BITBUCKET_PR_DESTINATION_COMMIT || undefined;
    const head = env.SYSTEM_PULLREQUEST_SOURCECOMMITID || undefined;
    // Azure gives a full ref for its own repositories, and a name for those on GitHub.
    return { kind: 'proposal', branch: target.replace(/^refs\/heads\//, ''), commit, head, exact: false };
  }
  // Of the three, only Jenkins says what a branch was before.
  const [before, branch] = [env.GIT_PREVIOUS_SUCCESSFUL_COMMIT, env.BRANCH_NAME];
  return before && env.BRANCH_IS_PRIMARY
    ? { kind: 'push', before, forced: false, branch, defaultBranch: branch }
    : undefined;
}

/** For these events GitHub checks out the default branch or the base, whatever they are about. */
export function isIndirect(name: string | undefined): boolean {
  return name === 'pull_request_target' || name === 'workflow_run' || name === 'issue_comment';
}

/** Both services write an id of zeros where there is no commit. */
function commitOrNone(id: string | null | undefined): string | undefined {
  return id && !/^0+$/.test(id) ? id : undefined;
}

function gitHubEvent(env: Env): CiEvent {
  const indirect = isIndirect(env.GITHUB_EVENT_NAME);
  const payload = readPayload(env.GITHUB_EVENT_PATH, indirect ? 'Run this job on pull_request.' : 'Pass --base.');
  const { pull_request: pull, merge_group: group, workflow_run: run, issue } = payload;
  if (run) return proposalOfRun(run, payload.repository?.id);
  if (issue?.pull_request)
    return { kind: 'proposal', headRef: `refs/pull/${issue.number}/head`, exact: false, indirect: true };
  if (group) return { kind: 'proposal', commit: group.base_sha, exact: true };
  if (pull || env.GITHUB_BASE_REF) {
    const source = pull?.head?.repo?.full_name;
    return {
      kind: 'proposal',
      branch: env.GITHUB_BASE_REF || pull?.base?.ref,
      commit: pull?.base?.sha,
      head: pull?.head?.sha,
      fork: source === pull?.base?.repo?.full_name ? undefined : source,
      exact: false,
      indirect,
    };
  }
  const defaultBranch = payload.repository?.default_branch;
  if (typeof payload.before !== 'string') return { kind: 'other', defaultBranch };
  const branch = /^refs\/heads\/(.+)/.exec(payload.ref ?? env.GITHUB_REF ?? '')?.[1];
  return { kind: 'push', before: commitOrNone(payload.before), forced: payload.forced === true, branch, defaultBranch };
}

function proposalOfRun(run: v.InferOutput<typeof Run>, repository: number | undefined): Proposal {
  const head = isIndirect(run.event) ? undefined : run.head_sha;
  // The list has no pull request from a fork, and may have those that forks have opened from our branch.
  const pulls = run.pull_requests?.filter((pull) => pull?.base?.repo?.id === repository && pull?.head?.sha === head);
  const base = pulls?.length === 1 ? pulls[0]?.base : undefined;
  return { kind: 'proposal', branch: base?.ref, commit: base?.sha, head, exact: false, indirect: true };
}

function readPayload(path: string | undefined, remedy: string): v.InferOutput<typeof GitHubPayload> {
  try {
    return path ? v.parse(GitHubPayload, JSON.parse(readFileSync(path, 'utf8'))) : {};
  } catch (error) {
    throw new WitnessError('no-base', `the event in ${path} cannot be read (${messageOf(error)}). ${remedy}`);
  }
}

function gitLabEvent(env: Env): CiEvent {
  // The first is set only where the pipeline runs on the merged result, for which the diff base is too old.
  const merged = env.CI_MERGE_REQUEST_TARGET_BRANCH_SHA;
  const commit = merged || env.CI_MERGE_REQUEST_DIFF_BASE_SHA || undefined;
  const target = env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME || undefined;
  // A fork's pipeline runs in the fork, so origin's branch of the target's name is not the target.
  const branch = env.CI_PROJECT_ID === (env.CI_MERGE_REQUEST_PROJECT_ID ?? env.CI_PROJECT_ID) ? target : undefined;
  if (commit || target) return { kind: 'proposal', branch, commit, exact: Boolean(merged) };
  const defaultBranch = env.CI_DEFAULT_BRANCH || undefined;
  // Scheduled and manual pipelines have zeros for the commit before, without being a first push.
  if (!env.CI_COMMIT_BEFORE_SHA || (env.CI_PIPELINE_SOURCE ?? 'push') !== 'push')
    return { kind: 'other', defaultBranch };
  const before = commitOrNone(env.CI_COMMIT_BEFORE_SHA);
  return { kind: 'push', before, forced: false, branch: env.CI_COMMIT_BRANCH, defaultBranch };
}
