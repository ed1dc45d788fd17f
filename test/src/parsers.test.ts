import fc from 'fast-check';
import * as v from 'valibot';
import { expect, test } from 'vitest';
import { Markdown } from '../../src/agents/specs/markdown.js';
import { parseTasks } from '../../src/agents/specs/task-list.js';
import { tickFor } from '../../src/agents/tasks/tick.js';
import { JsonDocument } from '../../src/base/json/document.js';
import { AS_SIGNED, AS_WRITTEN, isAsWritten } from '../../src/fixes/as-written.js';
import { FixSchema } from '../../src/fixes/list.js';
import { SignedFixSchema } from '../../src/fixes/manifest.js';
import { filesOf, indexOf } from '../../src/git/checkout.js';
import { records } from '../../src/git/process.js';
import { Repository } from '../../src/git/repository.js';
import { WitnessError } from '../../src/index.js';
import { Sandbox } from '../support/sandbox.js';

test('any text gives tasks or a clear error, and each open task can be ticked by one byte', () => {
  const folder = new Sandbox();
  const piece = fc.constantFrom(
    '- [ ] ',
    '\n- [ ] é ',
    '[x]',
    '* ',
    '1.',
    '1.2 ',
    '\n',
    '\r\n',
    '\r',
    '  ',
    '\t',
    '> ',
    '```',
    '<!--',
    '-->',
    '\ufeff',
    '😀',
    '---',
    '#',
  );
  let ticked = 0;
  const property = fc.property(
    fc.array(fc.oneof({ arbitrary: piece, weight: 5 }, fc.string({ unit: 'binary', maxLength: 2 })), {
      maxLength: 30,
      size: 'max',
    }),
    (pieces) => {
      const text = pieces.join('');
      const file = { name: 'tasks.md', absolute: folder.write({ 'tasks.md': text }).path('tasks.md') };
      const markdown = Markdown.read(file);
      const { tasks } = parseTasks(markdown);
      const task = tasks.findLast(({ state }) => state === 'open');
      if (!task) return;
      tickFor(file, markdown, task).write();
      const after = Markdown.read(file);
      expect(after.bytes.filter((byte, at) => byte !== markdown.bytes[at])).toHaveLength(1);
      expect(parseTasks(after).tasks).toEqual(tasks.map((one) => (one === task ? { ...one, state: 'done' } : one)));
      ticked++;
    },
  );
  fc.assert(property, { numRuns: 400 });
  expect(ticked).toBeGreaterThan(100);
  expect(() => new Markdown('tasks.md', Buffer.from([0xff]))).toThrow(WitnessError);
});

test('a repeated key is found, whatever the strings around it hold', () => {
  const text = fc.string({ unit: fc.constantFrom('"', '\\', ':', ' ', 'a'), maxLength: 4 });
  const property = fc.property(
    fc.array(fc.tuple(text, text), { maxLength: 4 }),
    fc.constantFrom(':', ' :', '\n:'),
    (pairs, colon) => {
      const json = `{${pairs.map((pair) => pair.map((one) => JSON.stringify(one)).join(colon))}}`;
      const { value, repeatedKey } = new JsonDocument('a.json', Buffer.from(json));
      expect([{ ...value }, repeatedKey !== undefined]).toEqual([
        Object.fromEntries(pairs),
        new Set(pairs.map(([key]) => key)).size < pairs.length,
      ]);
    },
  );
  fc.assert(property, { numRuns: 1000 });
});

test('an entry that skips the schemas is one that they would accept unchanged', () => {
  const odd = fc.constantFrom('a', './a', 'a/../..', 'a\\b', '', ' ', '\u00a0', 1, true, null, [], 'x'.repeat(17_000));
  const changes = fc.dictionary(fc.constantFrom(...AS_SIGNED.keys(), 'count', 'other'), odd, { maxKeys: 2 });
  const property = fc.property(changes, (change) => {
    const fix = { id: 'A', desc: '', file: 'a.js', marker: 'm' };
    const [written, signed] = [
      { ...fix, ...change },
      { ...fix, sha256: '', markerVerified: true, ...change },
    ];
    if (isAsWritten(written, AS_WRITTEN)) expect(v.parse(FixSchema, written)).toEqual(written);
    if (isAsWritten(signed, AS_SIGNED))
      expect(v.parse(SignedFixSchema, signed)).toEqual({ ...signed, marker: signed.marker || undefined });
  });
  fc.assert(property, { numRuns: 1000 });
});

test("Git's output is split the same way wherever its chunks end", async () => {
  const lines = fc.array(fc.string({ unit: fc.constantFrom('a', 'é', '😀', '\n') }));
  const property = fc.asyncProperty(lines, fc.integer({ min: 1, max: 9 }), async (expected, size) => {
    const bytes = Buffer.from(expected.map((line) => `${line}\0`).join(''));
    const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
      bytes.subarray(at * size, (at + 1) * size),
    );
    const found = [];
    for await (const some of records(chunks, '\0')) found.push(...some);
    expect(found).toEqual(expected);
  });
  await fc.assert(property);
});

test('paths, contents and subjects of any kind come back from Git as they went in', async () => {
  const name = fc.string({
    unit: fc.constantFrom('a', ' ', '\t', '\n', '"', '\\', ':', '*', '-', 'é', '0'),
    minLength: 1,
    maxLength: 6,
  });
  const files = fc.dictionary(name, fc.oneof(fc.uint8Array(), fc.constant(new Uint8Array(70_000).fill(10))), {
    minKeys: 1,
    maxKeys: 5,
  });
  const property = fc.asyncProperty(files, name, async (written, subject) => {
    const repo = Sandbox.repository();
    const head = repo.commit(`x${subject}`, written);
    const repository = Repository.at(repo.root);
    const [changed, tree, index] = [
      await repository.changedFiles(undefined, head),
      await filesOf(repo.root, head),
      await indexOf(repo.root),
    ];
    expect(changed.map(({ path }) => path).sort()).toEqual(Object.keys(written).sort());
    for (const { path, after } of changed) {
      expect([
        tree.get(path).blob,
        index.get(path).blob,
        (await repository.object(after)).equals(written[path]),
      ]).toEqual([after, after, true]);
    }
    const words = (text) => text.split(/\s+/).join(' ').trim();
    expect(words((await repository.commit(head)).subject)).toBe(words(repo.git('log', '-1', '--format=%s')));
    await repository.close();
  });
  await fc.assert(property, { numRuns: 25 });
});
