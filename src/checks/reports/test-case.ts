import type { Outcome } from '../../base/outcome.js';

/** Where a test is, as far as its report says. */
export interface Place {
  /** As the report has it: absolute, or from wherever the runner started. */
  file: string | undefined;
  /** Python's, as `tests/test_cart.py`. Another language's package looks the same, and is no file. */
  module?: string;
  /** The groups or classes, and then the test. It ends with a group whose hook failed, and is empty for a whole file. */
  chain: string[];
  /** jest and mocha join the groups and the title with spaces, so only the source can part them again. */
  fullName?: string;
  /** nextest's: `package`, `package::test` or `package::kind/target`. The chain starts with the modules. */
  binary?: string;
}

export interface TestCase extends Place {
  report: string;
  /** `in-doubt` has passed, but a failure may be its own. What passes when it is run again has passed. */
  outcome: Outcome['outcome'] | 'in-doubt';
  /** Set where the outcome comes from outside the test. */
  why?: string;
  /** The case's own name, with its parameters, and its failures. Only for a reader that asks for it. */
  written?: { name: string; failures: { tag: string; message: string; text: string }[] };
}

/** The chains that lie above these tests, each joined by NUL. */
export function groupsAround(tests: { chain: string[] }[]): Set<string> {
  return new Set(tests.flatMap(({ chain }) => chain.slice(1).map((_, at) => chain.slice(0, at + 1).join('\0'))));
}
