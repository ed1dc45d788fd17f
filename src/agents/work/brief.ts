// What a piece of work is asked to do, as read before it has begun.
import type { Overlay } from '../../proof/overlay.js';
import type { TaskKind } from './kinds.js';

export interface NamedTest {
  reference: string;
  /** The file that names it. */
  from: string;
  /** Set where other tasks cite its criterion too, so that it may be theirs to make it pass. */
  isShared?: boolean;
}

export interface Brief {
  /** By its words. What the run does may settle it otherwise. */
  kind: TaskKind;
  /** The task with its sub-bullets, or a workflow's intent. */
  text: string;
  /** The words of the criteria that it cites. */
  criteria?: string;
  tests: NamedTest[];
  /** The test files that earlier tasks of the list have written to fail. */
  redFiles?: string[];
  /** Those of them that another open task may be meant to make pass. */
  othersRedFiles?: string[];
  /** Whether a task for code is still open in its list. */
  isCodeToCome?: boolean;
}

/** What a workflow has seen fail. */
export interface RedTests {
  /** A null name stands for a whole file. */
  tests: { file: string; name: string | null }[];
  /** The tests and their helpers as they were then, where they differ now. */
  then: Overlay;
}

export const wordingOf = ({ text, criteria = '' }: Brief) => `${text}\n${criteria}`;
