export type ProblemCode =
  | 'no-section'
  | 'no-criteria'
  | 'wrong-section'
  | 'missing-id'
  | 'duplicate-id'
  | 'missing-clause'
  | 'unknown-criterion'
  | 'missing-test'
  | 'test-not-found'
  | 'test-failed'
  | 'test-not-run'
  | 'unreadable';

export interface SpecProblem {
  code: ProblemCode;
  line: number;
  message: string;
  severity: 'error' | 'warning';
}

export function problem(code: ProblemCode, line: number, message: string, isError = true): SpecProblem {
  return { code, line, message, severity: isError ? 'error' : 'warning' };
}
