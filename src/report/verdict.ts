import { failed, notRun, type Outcome, passed } from '../base/outcome.js';
import { counted } from '../base/wording.js';
import { isRewrittenResult } from '../fixes/results.js';
import { byUndoer } from '../scan/wording.js';
import { isUnlisted, manifestProblems, type Subject, undoneIn } from './gather.js';
import { ifRead, Unread } from './part.js';

/** The gate's, where there is a base. */
export function verdictOf(subject: Subject): Outcome {
  const { change } = subject;
  if (!change) return stateOf(subject);
  if (change instanceof Unread) return notRun('the gate could not check this change');
  return { outcome: change.judgement.outcome, why: change.judgement.verdict.join(' · ') };
}

/** Of the repository as it is. A failure outranks what could not be checked, and the words name both. */
export function stateOf(subject: Subject): Outcome {
  const [faults, gaps] = [faultsOf(subject), gapsOf(subject)];
  if (faults.length > 0) return failed([...faults, ...gaps].join(' · '));
  if (gaps.length > 0) return notRun(gaps.join(' · '));
  if (isUnlisted(subject))
    return passed(`no work is lost by accident in ${counted(ifRead(subject.scan)?.commits ?? 0, 'commit')}`);
  const now = ifRead(subject.now);
  return passed(`${counted(now?.results.length ?? 0, 'fix', 'fixes')} in place${now?.signature ? '' : ', not signed'}`);
}

function faultsOf(subject: Subject): string[] {
  const [{ now, lost, audit, tasks, flows }, undone] = [subject, undoneIn(subject)];
  const inManifest = manifestProblems(now).length;
  const unsound =
    [now, tasks, flows].flatMap((part): unknown[] => ifRead<{ problems: unknown[] }>(part)?.problems ?? []).length -
    inManifest;
  return [
    lost.length > 0 && `${counted(lost.length, 'fix', 'fixes')} lost`,
    undone.length > 0 &&
      `${counted(undone.length, 'commit')} taken back by ${counted(byUndoer(undone).length, 'accident')}`,
    inManifest > 0 && 'the manifest does not verify',
    ifRead(audit)?.ok === false && 'the history does not verify',
    unsound > 0 && `${counted(unsound, 'file of evidence does', 'files of evidence do')} not verify`,
  ].filter((words) => words !== false);
}

function gapsOf(subject: Subject): string[] {
  const { now, scan, past, audit, tasks, flows } = subject;
  if (now instanceof Unread) return [now === tasks ? 'could not be read' : 'the fixes could not be checked'];
  const { results } = now;
  const unchecked = results.filter(({ status }) => status === 'unchecked').length;
  const rewritten = results.filter(isRewrittenResult).length;
  return [
    rewritten > 0 && `${counted(rewritten, 'fix', 'fixes')} rewritten`,
    results.length === 0 && !isUnlisted(subject) && 'no fix is registered',
    ifRead(scan)?.isShallow === true && 'the older commits of this shallow clone were not scanned',
    scan instanceof Unread && 'the commits could not be scanned',
    unchecked > 0 && `${counted(unchecked, 'fix', 'fixes')} not checked`,
    (past instanceof Unread || audit instanceof Unread) && 'the history could not be read',
    (tasks instanceof Unread || flows instanceof Unread) && 'evidence could not be read',
  ].filter((words) => words !== false);
}
