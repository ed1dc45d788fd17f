import { existsSync } from 'node:fs';
import { relative } from 'node:path';
import { WitnessError } from '../../../ledger/errors.js';
import { maskedDeep } from '../../base/secrets.js';
import { fileNameFor, shellWord } from '../../base/wording.js';
import { actorOf } from '../../evidence/actor.js';
import { type Attested, type Authenticity, authenticityOf, evidenceSigner } from '../../evidence/journal.js';
import { branchOf } from '../../git/local-history.js';
import type { KeyOption } from '../../signing/private-keys.js';
import { ROLE_VARIABLE } from '../../workspace/current-run.js';
import { Workspace, type WorkspaceOptions } from '../../workspace/workspace.js';
import { FLOWS, type FlowEvent, type NewEvent, type Start } from './events.js';
import { ledgerPathOf } from './ledger-path.js';
import { flowRootAround, readPointer, writePointer } from './pointer.js';
import { State } from './state.js';

export type FlowOptions = WorkspaceOptions & KeyOption;

/** One workflow's ledger, and the state that follows from it. */
export class Flow {
  readonly workspace: Workspace;
  readonly state: State;
  /** 'external-key' only if every event is. */
  authenticity: Authenticity;
  readonly #ids: string[];

  /** By the name of its ledger. A string says why that does not verify. */
  static read(workspace: Workspace, name: string): Flow | string {
    const { records, problem } = FLOWS.read(workspace, name);
    const first = records[0]?.value;
    if (!first?.start || fileNameFor(first.start.id) !== name)
      return problem ?? `${FLOWS.pathOf(name)} does not begin with this workflow's start`;
    return new Flow(workspace, new State(first.start, first.at), records);
  }

  static named(workspace: Workspace, id: string): Flow {
    if (!Flow.exists(workspace, id))
      throw new WitnessError('not-found', `there is no workflow ${id}. See \`witness flow list\`.`);
    const flow = Flow.read(workspace, fileNameFor(id));
    if (typeof flow === 'string') throw new WitnessError('invalid-input', `${flow}. Restore it from Git.`);
    return flow;
  }

  static exists(workspace: Workspace, id: string): boolean {
    return existsSync(workspace.fileAt(ledgerPathOf(id)).absolute);
  }

  static fresh(workspace: Workspace, start: Start): Flow {
    return new Flow(workspace, new State(start, new Date().toISOString()), []);
  }

  /** The one that this worktree last started or resumed, even if it is closed. From here on its config holds. */
  static current(workspace: Workspace): Flow | undefined {
    const gitDir = workspace.repository?.location.gitDir;
    const pointer = gitDir === undefined ? undefined : readPointer(gitDir);
    if (!gitDir || !pointer || flowRootAround(workspace.root) !== workspace.root) return undefined;
    const flow = Flow.exists(workspace, pointer.id) ? Flow.named(workspace, pointer.id) : undefined;
    if (flow?.has(pointer.event)) return flow.govern();
    if (pointer.closed || pointer.branch !== branchOf(gitDir)) return undefined;
    throw new WitnessError(
      'invalid-input',
      `the ledger of the active workflow, ${ledgerPathOf(pointer.id)}, is gone or has lost events. Put it back, or run: witness flow abandon --reason "…"`,
    );
  }

  /** Runs `work` on the workflow that is active here. */
  static use<T>(options: WorkspaceOptions, work: (flow: Flow) => Promise<T>): Promise<T> {
    return Workspace.use(options, async (workspace) => {
      const flow = Flow.current(workspace);
      if (flow && !flow.state.closed) return work(flow);
      throw new WitnessError(
        'not-found',
        'no workflow is active in this worktree. Run `witness flow start <id>` or `witness flow resume <id>`.',
      );
    });
  }

  private constructor(workspace: Workspace, state: State, records: Attested<FlowEvent>[]) {
    this.workspace = workspace;
    this.state = state;
    this.#ids = records.map(({ id }) => id);
    this.authenticity = records.every(({ authenticity }) => authenticity === 'external-key')
      ? 'external-key'
      : 'self-attested';
    for (const { value } of records) state.apply(value);
  }

  get id(): string {
    return this.state.start.id;
  }

  get repository() {
    return this.workspace.requireRepository('a workflow');
  }

  /** A role answers with a verdict. By hand it could skip another's turn, or be its own reviewer. */
  refuseRole(action: string): void {
    const role = this.workspace.env[ROLE_VARIABLE];
    if (role) throw new WitnessError('refused', `the role ${role} cannot ${action}. It answers with its verdict.`);
  }

  has(event: string): boolean {
    return this.#ids.includes(event);
  }

  /** From the root: where its derived files go. */
  get folder(): string {
    return ledgerPathOf(this.id).replace(/\.jsonl$/, '');
  }

  /** The config is the one from the start, so that the work cannot loosen it. Only keys are today's. */
  govern(): this {
    const { keys, requireTrustedKey } = this.workspace.config();
    const { config } = this.state;
    this.workspace.adopt({ ...config, keys, requireTrustedKey: requireTrustedKey || config.requireTrustedKey });
    return this;
  }

  /** `companion` writes what must move with the event, and sees the state after it. */
  async record(draft: NewEvent, options: KeyOption, companion?: () => void): Promise<void> {
    const { workspace, state } = this;
    const name = fileNameFor(this.id);
    const key = evidenceSigner(workspace, options);
    const at = draft.start ? state.startedAt : new Date().toISOString();
    // What a role or a reviewer has written may quote a secret.
    const said = draft.start ? {} : maskedDeep({ reason: draft.reason, verdict: draft.verdict, wait: draft.wait });
    const review = draft.review && { review: { ...draft.review, findings: maskedDeep(draft.review.findings) } };
    const event = { ...draft, ...said, ...review, at, actor: await actorOf(workspace) };
    const { writeDerived } = await import('./derived.js');
    await workspace.locked(async () => {
      if (FLOWS.read(workspace, name).records.at(-1)?.id !== this.#ids.at(-1)) {
        throw new WitnessError(
          'locked',
          `another command has changed the workflow ${shellWord(this.id)} meanwhile. Run this one again.`,
        );
      }
      state.apply(event);
      const id = FLOWS.append(workspace, name, event, key, companion);
      this.#ids.push(id);
      if (authenticityOf(key.publicKey, workspace.config()) === 'self-attested') this.authenticity = 'self-attested';
      const { gitDir, top } = this.repository.location;
      const { root } = workspace;
      const closed = state.closed !== undefined;
      writePointer(gitDir, { id: this.id, event: id, root, folder: relative(top, root), closed });
      writeDerived(workspace.fileAt(this.folder).absolute, this);
    });
  }
}
