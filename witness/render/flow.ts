import type { CompleteResult } from '../../src/agents/workflow/complete.js';
import type { Directive } from '../../src/agents/workflow/directive.js';
import type { ReviewFinding } from '../../src/agents/workflow/events.js';
import type { FlowStatus } from '../../src/agents/workflow/status.js';
import { clipped } from '../../src/base/wording.js';
import { describeScope } from '../../src/changes/scope-line.js';
import type { Output } from '../command.js';
import { commandLines, conditionLines, signedAs } from './evidence.js';
import { type Block, detail, failed, type Line, MARKS, notable, paragraphs, passed } from './terminal.js';

export function statusLines(status: FlowStatus): Block {
  const { id, preset, phase, outcome, spec, scope, gate, verdict, waiting, phases_skipped: skipped, limits } = status;
  return [
    `${id} (${preset}, ${signedAs(status.authenticity)}): ${outcome === null ? phase : `closed as ${outcome}`}`,
    spec !== null && `Spec: ${spec}`,
    skipped.length > 0 && `Skipped: ${skipped.join(', ')}`,
    `Red: ${status.tdd_red_confirmed ? 'confirmed' : 'not confirmed'} · Fix loops: ${status.fix_loop_iterations}/${limits.loops} · Verdict: ${verdict ?? 'none'}`,
    ...(scope ? [scope.ok ? describeScope(scope) : failed(describeScope(scope))] : []),
    ...status.findings.map(findingLine),
    gate !== null &&
      verdict !== null &&
      MARKS[gate.outcome](`the gate is ${gate.outcome === 'passed' ? 'open' : 'shut'}: ${gate.why}`),
    ...(waiting ? [notable(`waiting: ${waiting.why}`)] : []),
  ];
}

function findingLine({ n, title, code, status, unverifiable }: ReviewFinding): Line {
  const remarks = [status, ...(unverifiable ? ['unverifiable: it names no known criterion'] : [])];
  return (status === 'open' || status === 'defer' ? failed : notable)(
    `finding ${n}  ${clipped(title)}${code === null ? '' : `  ${clipped(code)}`}  (${remarks.join(', ')})`,
  );
}

export function directiveLines({ agent, phase, directive, checkpoint_offered }: Directive): Line[] {
  return [
    `Next: ${agent}, in ${phase}`,
    detail(directive),
    ...(checkpoint_offered ? [detail('A good moment for: witness flow checkpoint')] : []),
  ];
}

/** A directive is for a program, so it is JSON with or without the flag. */
export function directiveOutput(directive: Directive): Output {
  return { raw: process.stdout.isTTY ? undefined : `${JSON.stringify(directive, null, 2)}\n` };
}

export function completionLines({ ok, id, outcome, conditions, commands, log }: CompleteResult): Line[] {
  const ended = `${id}: ${outcome}${log === null ? '' : `. Commit ${log} and .witness/`}`;
  const closing = ok
    ? (outcome === 'success' ? passed : notable)(ended)
    : failed(`${id} is no success yet, and stays active`);
  return paragraphs(commands.flatMap(commandLines), conditionLines(conditions), [closing]);
}
