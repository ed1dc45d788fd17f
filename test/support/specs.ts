/** A spec with one criterion for each test reference. Null stands for no `Test:` line. */
export function specOf(...references) {
  const criteria = references.flatMap((reference, at) => [
    `- AC-${at + 1}: Given a cart, when I pay, then it is empty`,
    ...(reference === null ? [] : [`  - Test: ${reference}`]),
  ]);
  return ['## Acceptance Criteria', ...criteria];
}
