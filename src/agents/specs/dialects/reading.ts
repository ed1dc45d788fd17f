import type { SpecProblem } from '../criteria/problem.js';

export type Dialect = 'kiro' | 'spec-kit' | 'openspec';

export interface Requirement {
  id: string;
  line: number;
  text: string;
}

/** A criterion as it stands in the file. */
export interface Passage {
  id: string;
  line: number;
  /** The first is without its bullet or number. */
  lines: string[];
}

/** What one tool's reader makes of a spec. */
export interface Reading {
  dialect: Dialect;
  passages: Passage[];
  requirements: Requirement[];
  problems: SpecProblem[];
  /** How the tool writes a criterion, for messages. */
  form: string;
  /** It only takes requirements away or renames them, and so needs no criterion. */
  onlyWithdraws?: boolean;
}
