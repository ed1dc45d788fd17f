import { once } from '../../base/memo.js';
import { failed, type Outcome, passed } from '../../base/outcome.js';
import { counted, sample, shellWord } from '../../base/wording.js';
import { describeScope } from '../../changes/scope-line.js';
import type { Step } from '../../changes/steps.js';
import { CommitTree } from '../../workspace/tree.js';
import { statusOf } from '../specs/approvals.js';
import { boundOf, scopeOf, stepsOf } from './change.js';
import type { NewEvent, Part } from './events.js';
import type { Flow } from './flow.js';
import { differingBounds } from './state.js';

export const noSpec = (phase: string) =>
  `the workflow has no spec. Name it with: witness flow phase ${shellWord(phase)} --spec <file>`;

/** What a workflow's gates say of the tree as it is now. */
export class Gates {
  readonly #flow: Flow;
  readonly #spec: string | null;
  readonly #red: boolean;
  readonly steps: () => Promise<Step[]>;

  /** `pending` is what the event that is about to be recorded will add. */
  constructor(flow: Flow, pending: Pick<NewEvent, 'spec' | 'red'> = {}) {
    this.#flow = flow;
    this.#spec = pending.spec ?? flow.state.spec;
    this.#red = pending.red || flow.state.redConfirmed;
    this.steps = once(() => stepsOf(flow));
  }

  async approval(): Promise<Outcome> {
    if (this.#spec === null) return failed(noSpec(this.#flow.state.phase.name));
    const [found] = (await statusOf(this.#flow.workspace, [this.#spec])).specs;
    if (found?.status === 'approved') return passed(`${this.#spec} is approved`);
    const state =
      { stale: 'has been edited since it was approved', missing: 'does not exist' }[found?.status as string] ??
      'is not approved';
    return failed(`${this.#spec} ${state}. A person approves it with: witness spec approve ${shellWord(this.#spec)}`);
  }

  async spec(): Promise<Outcome> {
    const approval = await this.approval();
    return approval.outcome === 'passed' ? this.criteria(false) : approval;
  }

  async criteria(requireTests: boolean): Promise<Outcome> {
    const { workspace } = this.#flow;
    if (this.#spec === null || !(await workspace.tree.read(this.#spec)))
      return failed('there is no spec to take criteria from');
    const { checkSpec } = await import('../specs/check.js');
    const { criteria, problems, dialect } = await checkSpec(workspace, this.#spec, { requireTests });
    const errors = problems
      // Other tools' specs have no place for a test, and the red tests stand for their criteria.
      .filter(({ severity, code }) => severity === 'error' && !(dialect && code === 'missing-test'))
      .map(({ line, message }) => `${this.#spec}:${line}: ${message}`);
    if (errors.length > 0) return failed(sample(errors, 3));
    return passed(
      `${counted(criteria.length, 'criterion', 'criteria')}${requireTests && !dialect ? ', each with a test' : ''}`,
    );
  }

  /** A spec that the workflow's first commit does not have must name a test for each criterion. */
  async testReferences(): Promise<Outcome> {
    const { repository, state } = this.#flow;
    const start = state.start.head && (await repository.resolve(state.start.head));
    return this.criteria(!(start && this.#spec && (await new CommitTree(repository, start).tracks(this.#spec))));
  }

  red(): Outcome {
    if (this.#red) return passed('the tests were seen to fail');
    return failed('the tests have not been seen to fail. Run: witness flow red');
  }

  async scope(): Promise<Outcome> {
    const scope = await scopeOf(this.#flow.state, await this.steps());
    const size = describeScope(scope);
    return scope.ok ? passed(size) : failed(`${size}. Shrink it, or say why with \`witness flow limit\`.`);
  }

  /** The files that have changed since the review. */
  async staleness(): Promise<string[]> {
    const { review } = this.#flow.state;
    return review ? differingBounds(review.change, await boundOf(this.#flow, await this.steps())) : [];
  }

  async review(): Promise<Outcome> {
    const stale = await this.staleness();
    const verdict = this.verdict();
    if (stale.length === 0) return verdict;
    const why = `the review is stale: ${sample(stale)} changed after it`;
    return failed(verdict.outcome === 'failed' ? `${verdict.why}; ${why}` : why);
  }

  verdict(): Outcome {
    const { review, verdict } = this.#flow.state;
    if (!review) return failed('there is no review, and a green test run is none. Run: witness flow review <file>');
    if (review.spec !== this.#spec) return failed(`the review was not made against ${this.#spec}. Review again.`);
    if (verdict === 'VERIFIED' || (verdict === 'AMBIGUOUS' && review.overridden))
      return passed(`${verdict}${review.overridden ? ', overridden by a person' : ''}`);
    if (verdict === 'AMBIGUOUS')
      return failed('the review is AMBIGUOUS. A person can unlock that with: witness flow override-ambiguous <reason>');
    return failed(review.verdict === 'BROKEN' ? 'the review is BROKEN' : 'a deferred finding makes the review BROKEN');
  }

  fixLoops(): Outcome {
    const { fixLoops, limits, exhausted } = this.#flow.state;
    return exhausted ? failed(loopsUsedUp(limits.loops)) : passed(`${fixLoops} of ${limits.loops}`);
  }

  /** The parts of an event that make the move, or why it cannot be made. */
  async attemptMove(move: Part<'move'>): Promise<Pick<NewEvent, 'move' | 'exhausted'> & { refusal?: string }> {
    const { state } = this.#flow;
    if (state.isFixLoop(move.to) && !state.loopsLeft)
      return { exhausted: true, refusal: loopsUsedUp(state.limits.loops) };
    // The gates of the phase, and of every phase that is skipped on the way to it.
    const target = state.positionOf(move.to);
    const phases = state.definition.phases.slice(Math.min(state.position + 1, target), target + 1);
    const shut = new Map<string, string>();
    for (const name of new Set(phases.flatMap(({ gates }) => gates))) {
      const { outcome, why } = await this[name]();
      if (outcome !== 'passed') shut.set(name, why);
    }
    // Tests are written from a spec, so red is not asked for while that is lacking.
    if (shut.has('spec')) shut.delete('red');
    return shut.size === 0 ? { move } : { refusal: `${move.to} is closed: ${[...shut.values()].join('; ')}` };
  }
}

export function loopsUsedUp(limit: number): string {
  return `all ${counted(limit, 'fix loop')} are used up. A person can allow more with: witness flow limit --loops ${limit + 1} --reason "…"`;
}
