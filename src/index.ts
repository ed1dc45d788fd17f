/// <reference types="node" preserve="true" />
// The public face of `git-witness`. Every export here is kept for good.
export { type ErrorCode, WitnessError } from '../ledger/errors.js';
export { approveSpecs, type SpecStatus, type SpecStatusResult, specStatus } from './agents/specs/approvals.js';
export { auditSpec, type SpecAudit, type SpecAuditOptions } from './agents/specs/audit.js';
export {
  type Criterion,
  checkSpecs,
  type SpecCheckOptions,
  type SpecCheckResult,
  type TracedCriterion,
  traceSpecs,
} from './agents/specs/check.js';
export { type RatifyOptions, type RatifyResult, ratifySpec } from './agents/specs/ratifications.js';
export type { Task, TaskList } from './agents/specs/task-list.js';
export { type AcceptOptions, acceptTask } from './agents/tasks/accept.js';
export { type AuditedTask, auditTasks, listTasks, type TaskAudit } from './agents/tasks/audit.js';
export type { RunStatus } from './agents/tasks/evidence.js';
export {
  type FinishOptions,
  finishTask,
  type RunOptions,
  runTask,
  type StartResult,
  startTask,
  type TaskOptions,
} from './agents/tasks/run.js';
export { type RunResult, showTask } from './agents/tasks/show.js';
export { abortTask, type OpenRun, type TaskStatus, taskStatus } from './agents/tasks/status.js';
export { abandonFlow, type CompleteResult, completeFlow } from './agents/workflow/complete.js';
export type { Directive } from './agents/workflow/directive.js';
export type { FlowOptions } from './agents/workflow/flow.js';
export { confirmRed, enterPhase, type PhaseOptions, type RedResult } from './agents/workflow/phases.js';
export { recordReview, resolveFinding } from './agents/workflow/review.js';
export { resumeFlow, type StartFlowOptions, startFlow } from './agents/workflow/start.js';
export { type FlowStats, flowStats } from './agents/workflow/stats.js';
export { type FlowList, type FlowStatus, flowStatus, listFlows } from './agents/workflow/status.js';
export {
  answerFlow,
  nextDirective,
  type SubmitOptions,
  type SubmitResult,
  submitVerdict,
} from './agents/workflow/supervisor.js';
export type { Noted, ProgressOption } from './base/options.js';
export type { Condition } from './base/outcome.js';
export type { Change } from './changes/attribution.js';
export { type BaselineResult, baseline } from './changes/baseline.js';
export { type DiffOptions, type DiffResult, diff } from './changes/diff.js';
export { type ScopeOptions, scope } from './changes/scope.js';
export type { Scope } from './changes/scope-line.js';
export type { CommandResult } from './checks/commands.js';
export type { Supervision } from './checks/execute.js';
export type { RuleFinding } from './checks/rules/executor.js';
export { type RuleOptions, type RuleTestResult, testRules } from './checks/rules/fixtures.js';
export { type RuleRunResult, runRules } from './checks/rules/run.js';
export type { TrustedKey } from './config/config.js';
export { type CsvOptions, type CsvResult, exportCsv } from './export/csv.js';
export { exportInToto, type InTotoOptions, type InTotoResult } from './export/in-toto.js';
export type { FixDefinition } from './fixes/fix.js';
export { type InitResult, init } from './fixes/init.js';
export { type LintResult, lint, type WeakMarker } from './fixes/markers/lint.js';
export { type RegenOptions, type RegenResult, regen } from './fixes/regen.js';
export {
  type AddOptions,
  type AmendOptions,
  addFix,
  type FixChange,
  type ListedFix,
  listFixes,
  retireFix,
} from './fixes/register.js';
export { type RepinOptions, type RepinResult, repin } from './fixes/repin.js';
export type { FixReason, FixResult, FixStatus } from './fixes/results.js';
export { type VerifyOptions, type VerifyResult, verify } from './fixes/verify.js';
export type { AddFromOptions, AddFromResult } from './fixes/whole/register.js';
export { type ScanResult, scan } from './fixes/whole/scan-add.js';
export { type UpgradeResult, upgrade } from './fixes/whole/upgrade.js';
export { ci, type GateOptions } from './gate/gate.js';
export type { GateResult } from './gate/result.js';
export { type DisownResult, type HistoryAudit, historyAudit, historyDisown } from './history/audit.js';
export {
  type HistoryEntry,
  type HistorySummary,
  historyList,
  historySummary,
  historyTimeline,
  type TimelinePoint,
} from './history/queries.js';
export { historyRegressions, type Regression, type RegressionsResult } from './history/regressions.js';
export { historySimilar, historyTrends, type SimilarSnapshot, type Trends } from './history/trends.js';
export { type ListedKey, listKeys, type NewKey, newKey, revokeKey, trustKey } from './keys/key-commands.js';
export type { PatchVerdict } from './match/decide.js';
export type { ShownHunk } from './match/shown.js';
export type { Culprit } from './match/trace/loss.js';
export type { ProofVerdict, ProvedTest } from './proof/decision.js';
export type { TriedHunk } from './proof/hunks.js';
export { type ProveOptions, type ProveResult, prove } from './proof/prove.js';
export { addFromCommit, amendFix } from './proof/register.js';
export type { Containment } from './releases/answer.js';
export { type Backport, type BackportsOptions, type BackportsResult, backports } from './releases/backports.js';
export { type ContainsOptions, type ContainsResult, contains } from './releases/contains.js';
export { type AddFromFileOptions, addFromFile } from './releases/register.js';
export { type ReportOptions, type ReportResult, report } from './report/report.js';
export { type ResolveOptions, type ResolveResult, resolve } from './resolve/resolve.js';
export type { LostFix } from './scan/lost-fix.js';
export type { ScanOptions } from './scan/scan.js';
export type { KeyOption } from './signing/private-keys.js';
export type { PinOption } from './signing/trust.js';
export type { WorkspaceOptions } from './workspace/workspace.js';
