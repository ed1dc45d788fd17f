// All that is known of a workflow is derived here, from its events alone.
import { type Config, configFromText } from '../../config/config.js';
import type { Definition, Phase } from '../../config/workflow.js';
import { SUBMODULE } from '../../git/checkout.js';
import type { Bound, FlowEvent, Part, RedTest, ReviewFinding, Start } from './events.js';

export interface Review {
  verdict: Part<'review'>['verdict'];
  findings: ReviewFinding[];
  change: Bound[];
  /** The one whose criteria it has answered. */
  spec: string | null;
  overridden: boolean;
}

export class State {
  readonly start: Start;
  readonly startedAt: string;
  readonly config: Config;
  readonly definition: Definition;
  readonly events: FlowEvent[] = [];
  readonly transitions: (Part<'move'> & { from: string; at: string })[] = [];
  /** Of every review, each once. */
  readonly findings: ReviewFinding[] = [];
  readonly #jumped = new Set<string>();
  /** Whether the way back from the newest review has been counted. */
  #returned = false;
  position = 0;
  spec: string | null = null;
  redConfirmed = false;
  /** Those of the newest red that knows its tests. */
  redTests: RedTest[] = [];
  redFiles: Part<'redFiles'> = [];
  fixLoops = 0;
  exhausted = false;
  limits: Part<'limits'>;
  review: Review | undefined;
  waiting: Part<'wait'> | undefined;
  closed: (Part<'close'> & { at: string }) | undefined;

  constructor(start: Start, startedAt: string) {
    this.start = start;
    this.startedAt = startedAt;
    this.config = configFromText(start.config);
    this.definition = start.definition;
    const { scope, workflow } = this.config;
    this.limits = { loc: scope.maxLoc, files: scope.maxFiles, loops: workflow.maxFixLoops };
  }

  get phase(): Phase {
    return this.definition.phases[this.position] ?? { name: '', gates: [] };
  }

  get lastPhase(): string {
    return this.definition.phases.at(-1)?.name ?? '';
  }

  get visited(): Set<string> {
    return new Set([this.definition.phases[0]?.name ?? '', ...this.transitions.map(({ to }) => to)]);
  }

  /** Jumped over, and neither entered nor done since. */
  get skipped(): string[] {
    const { visited } = this;
    return this.#names((name) => this.#jumped.has(name) && !visited.has(name) && !this.#isDone(name));
  }

  /** Left behind, done from another phase, or the last of a success. */
  get completed(): string[] {
    const left = new Set(this.transitions.map(({ from }) => from));
    return this.#names(
      (name) =>
        left.has(name) ||
        (this.#jumped.has(name) && this.#isDone(name)) ||
        (this.closed?.outcome === 'success' && name === this.lastPhase),
    );
  }

  /** A deferred finding is a known defect, whatever the reviewer made of it. */
  get verdict(): Review['verdict'] | null {
    return this.review?.findings.some(({ status }) => status === 'defer') ? 'BROKEN' : (this.review?.verdict ?? null);
  }

  /** Whether a gate asks for red. The definition that an earlier release has stored may have none. */
  get demandsRed(): boolean {
    return this.definition.phases.some(({ gates }) => gates.includes('red'));
  }

  get overrideUsed(): boolean {
    return this.events.some(({ type }) => type === 'override');
  }

  /** -1 where there is none. */
  positionOf(name: string): number {
    return this.definition.phases.findIndex((phase) => phase.name === name);
  }

  positionOfKind(kind: Phase['kind']): number {
    return this.definition.phases.findIndex((phase) => phase.kind === kind);
  }

  phaseOfKind(kind: Phase['kind']): Phase | undefined {
    return this.definition.phases[this.positionOfKind(kind)];
  }

  /** From the phase of implementation on. */
  get isImplementing(): boolean {
    return this.position >= this.positionOfKind('implement');
  }

  /** Any way back from the review counts, or a detour would be free. */
  isFixLoop(to: string): boolean {
    const review = this.positionOfKind('review');
    return this.position >= review && this.positionOf(to) < review;
  }

  /** To mend what a review has found and review again is a fix loop, even if nobody has changed the phase. */
  isUncountedLoop(change: Bound[]): boolean {
    const { review } = this;
    if (!review || this.#returned) return false;
    const objected = review.verdict !== 'VERIFIED' || review.findings.length > 0;
    return objected && differingBounds(review.change, change).length > 0;
  }

  get loopsLeft(): boolean {
    return this.fixLoops < this.limits.loops;
  }

  apply(event: FlowEvent): void {
    this.events.push(event);
    const { type, at, spec, red, limits, review, finding, move, wait, close } = event;
    this.spec = spec ?? this.spec;
    this.redConfirmed ||= red === true;
    this.redTests = event.redTests ?? this.redTests;
    this.redFiles = event.redFiles ?? this.redFiles;
    this.exhausted ||= event.exhausted === true;
    if (limits) [this.limits, this.exhausted] = [limits, this.exhausted && this.fixLoops >= limits.loops];
    if (review) this.#reviewed(review);
    const resolved = this.review?.findings.find(({ n }) => n === finding?.n);
    if (resolved && finding) resolved.status = finding.resolution;
    if (type === 'override' && this.review) this.review.overridden = true;
    if (move || type === 'answer') this.waiting = undefined;
    if (move) this.#moved(move, at);
    this.waiting = wait ?? this.waiting;
    if (close) [this.closed, this.waiting] = [{ ...close, at }, undefined];
  }

  /** A second opinion on the very same change does not make the findings of the first go away. */
  #reviewed({ verdict, findings, change }: Part<'review'>): void {
    if (this.isUncountedLoop(change)) this.fixLoops++;
    this.#returned = false;
    const fresh = findings.map((finding) => ({ ...finding }));
    const unsettled =
      this.review && differingBounds(this.review.change, change).length === 0 ? this.review.findings : [];
    const carried = unsettled.filter(
      ({ status, title }) => (status === 'open' || status === 'defer') && !fresh.some((other) => other.title === title),
    );
    const taken = new Set(fresh.map(({ n }) => n));
    for (const finding of carried) {
      while (taken.has(finding.n)) finding.n++;
      taken.add(finding.n);
    }
    for (const finding of fresh) this.findings.push(finding);
    this.review = { verdict, findings: [...fresh, ...carried], change, spec: this.spec, overridden: false };
  }

  #moved({ to, trigger }: Part<'move'>, at: string): void {
    const target = Math.max(0, this.positionOf(to));
    for (const { name } of this.definition.phases.slice(this.position + 1, target)) this.#jumped.add(name);
    if (this.isFixLoop(to)) [this.fixLoops, this.#returned] = [this.fixLoops + 1, true];
    if (target !== this.position) this.transitions.push({ from: this.phase.name, to, at, trigger });
    this.position = target;
    const { choices, directive = '' } = this.phase;
    if (choices) this.waiting = { kind: 'choice', why: `${directive} One of: ${choices.join(', ')}`.trim() };
  }

  /** `flow red`, `spec approve` and `flow review` do a phase's work from wherever they are run. */
  #isDone(name: string): boolean {
    const { phases } = this.definition;
    const kind = phases[this.positionOf(name)]?.kind;
    if (!kind || !this.start.countsWork) return false;
    const succeeded = this.closed?.outcome === 'success';
    const furthest = Math.max(...[...this.visited].map((one) => this.positionOf(one)));
    const approved =
      succeeded ||
      this.events.some(({ type }) => type === 'approval') ||
      phases.slice(0, furthest + 1).some(({ gates }) => gates.includes('spec'));
    return {
      spec: approved,
      approval: approved,
      red: this.redConfirmed,
      implement: succeeded,
      review: this.review !== undefined,
      validation: succeeded,
    }[kind];
  }

  #names(wanted: (name: string) => boolean): string[] {
    return this.definition.phases.map(({ name }) => name).filter(wanted);
  }
}

/** Goes by what Git would store, since a checkout may convert line endings. A submodule's commit leaves out its edits. */
export function differingBounds(before: Bound[], after: Bound[]): string[] {
  const stored = ({ path, mode, sha256, blob }: Bound) =>
    [path, `${mode} ${mode === SUBMODULE ? sha256 : blob}`] as const;
  const [then, now] = [new Map(before.map(stored)), new Map(after.map(stored))];
  return [...new Set([...then.keys(), ...now.keys()])].filter((path) => then.get(path) !== now.get(path));
}

/** How long each stay in a phase has lasted. The last has no end until the workflow is closed. */
export function staysOf(state: State): { phase: string; from: string; seconds: number | null }[] {
  const entries = [{ to: state.definition.phases[0]?.name ?? '', at: state.startedAt }, ...state.transitions];
  return entries.map(({ to, at }, index) => {
    const end = entries[index + 1]?.at ?? state.closed?.at;
    return {
      phase: to,
      from: at,
      seconds: end === undefined ? null : Math.max(0, Date.parse(end) - Date.parse(at)) / 1000 || 0,
    };
  });
}
