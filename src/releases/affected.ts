// Whether a target has the bug. It is pure: from the verdict, and from what the history says of the target.
import { sample, short } from '../base/wording.js';
import { isUnfixed, type PatchVerdict } from '../match/decide.js';

export type Verdict = PatchVerdict | 'not-checked';

export interface Affected {
  /** Null where it cannot tell. */
  affected: boolean | null;
  why: string;
}

export interface Facts {
  verdict: Verdict;
  /** Why the fix, or some of it, could not be looked for. */
  notChecked?: string;
  /** Whether the code that the verdict rests on stands almost to the letter. */
  isPlain: boolean;
  /** Whether the verdict is on a form that a registered fix has had before it was amended. */
  isEarlierForm?: boolean;
  /** What could not be read of the target. */
  unopened: string[];
  /** Whether it has any file of the types that the fix changes. */
  hasSource: boolean;
  /** Whether more than traces of the words that the fix brings stand at its places. */
  hasWordsOfFix: boolean;
  /** The fix itself, or a commit that says that it is its backport, if that leads to the target. */
  fixedBy?: string;
  /** Whether the target leads to the fix. */
  isBeforeFix?: boolean;
  /** The commit that brought the bug in. It is `isStated` where a person has said so. */
  origin?: { commit: string; isStated: boolean };
  /** Whether that commit, or a copy of it, leads to the target. Unset where the two have no history in common. */
  hasOrigin?: boolean;
  /** Whether the target has the lines of the bug, in a form that they have had. */
  hasOldLines?: boolean;
}

/**
 * Code that is only much like one side of the fix is not taken for it where the history says otherwise. Neither is any
 * code between a stated origin and the fix.
 */
export function verdictOn({ verdict, isPlain, fixedBy, isBeforeFix, hasOrigin, origin }: Facts): Verdict {
  const isDoubted =
    verdict === 'present'
      ? isBeforeFix && (!isPlain || (hasOrigin && origin?.isStated))
      : fixedBy && isUnfixed(verdict) && !isPlain;
  return isDoubted ? 'rewritten' : verdict;
}

/** What is said where nothing but the lack of the code speaks for a target. */
export const NO_CODE = 'the code that was fixed is not there';

const said = (affected: boolean | null, why: string): Affected => ({ affected, why });

export function affectedBy(facts: Facts): Affected {
  const answer = byCode(facts);
  if (answer.affected !== false) return answer;
  if (facts.notChecked && facts.hasOrigin !== false)
    return said(null, `${answer.why} as far as it is known, and the rest is not checked: ${facts.notChecked}`);
  const { unopened } = facts;
  return unopened.length > 0 ? said(null, `${answer.why}, but ${sample(unopened, 3)} could not be opened`) : answer;
}

function byCode(facts: Facts): Affected {
  const { verdict, fixedBy, isBeforeFix, origin, hasOrigin, hasOldLines, hasWordsOfFix } = facts;
  const bug = `${short(origin?.commit ?? '')}, which ${origin?.isStated ? 'brought the bug in' : 'wrote the buggy lines'}`;
  const isBeforeBug = hasOrigin === false && !fixedBy;
  if (verdict === 'not-checked') return said(null, `not checked: ${facts.notChecked}`);
  if (verdict === 'present')
    return said(false, `it has the fix${facts.isEarlierForm ? ', as it was before an amendment' : ''}`);
  if (isBeforeBug && origin?.isStated) return said(false, `it does not have ${bug}`);
  if (isUnfixed(verdict))
    return said(
      true,
      `it has ${verdict === 'partial' ? 'some of ' : ''}the unfixed code${fixedBy ? `, though it comes after ${short(fixedBy)}` : ''}`,
    );
  if (fixedBy && verdict === 'rewritten')
    return said(null, `it comes after ${short(fixedBy)}, but the fixed code has been rewritten since`);
  if (fixedBy) return said(false, NO_CODE);
  if (hasOrigin && isBeforeFix) return said(true, `it has ${bug}, and comes before the fix`);
  if (isBeforeBug && isBeforeFix) return said(false, `it comes before ${bug}`);
  if (hasWordsOfFix) return said(null, 'its code is much like the fix, and not the same');
  if (hasOldLines) return said(true, `it has a copy of the code of ${bug}, and not the fix`);
  if (hasOrigin) return said(true, `it has ${bug}, and not the fix`);
  if (isBeforeBug) return said(false, `it has neither ${bug}, nor a copy of them`);
  if (verdict === 'rewritten') return said(null, 'its code is neither the fixed nor the unfixed one');
  return facts.hasSource ? said(false, NO_CODE) : said(null, 'it has no source of the kind that the fix changes');
}
