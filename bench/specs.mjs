import { deepStrictEqual } from 'node:assert';
import { nodeStart, witness } from './measure.mjs';
import { commitAll, emptyRepository, range, write } from './projects.mjs';

const CRITERIA = 12;
const BYTES = 20_000;

function specText(spec) {
  const criteria = range(CRITERIA).map(
    (n) =>
      `- **AC-${n + 1}:** Given a cart with ${n} items in \`orders\` / When the customer pays\n  with a card / Then order ${spec} is stored\n  - Test: \`test/${spec}.test.js::pays for ${n} items\`\n`,
  );
  let text = `# Feature ${spec}\n\n## Acceptance Criteria\n\n${criteria.join('')}`;
  for (let n = 0; text.length < BYTES; n++) {
    const prose = `The cart keeps its **items** in \`cart${n}\`, as AC-1 says, until the customer has paid for them.\n`;
    text += `\n## Design ${n}\n\n${prose.repeat(4)}\n- ${prose}  - ${prose}\n| file | change |\n| --- | --- |\n| \`src/${n}.js\` | new |\n\n\`\`\`js\nconst total = sum(items);\n\`\`\`\n`;
  }
  return text;
}

function project(scratch, count) {
  const root = emptyRepository(scratch);
  for (const spec of range(count)) {
    const tests = range(CRITERIA).map((n) => `test('pays for ${n} items', () => {\n  pay(${n});\n});\n`);
    write(root, `specs/${spec}.md`, specText(spec));
    write(root, `test/${spec}.test.js`, tests.join(''));
  }
  commitAll(root, 'Specify');
  const check = witness(root, ['spec', 'check', 'specs', '--require-tests']);
  const found = check.json().specs.map(({ criteria, problems }) => [criteria.length, problems.length]);
  deepStrictEqual(found, new Array(count).fill([CRITERIA, 0]));
  return check;
}

export function* specs(scratch, scale) {
  const count = 1500 * scale;
  const ours = project(scratch, count);
  yield { name: `spec check, ${count} specs of 20 KB`, ours, unit: 'node -e 0', against: nodeStart, most: 100 };
}
