import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lettersOf, SEARCHES_PER_INDEX, stepCounter } from '../../src/match/marker/search.js';
import { Sandbox } from '../support/sandbox.js';

test('a text that is searched often gives the answers of a plain search', () => {
  const text = fc.string({
    unit: fc.constantFrom('a', 'b', 'guard(a);', '\n', '\xff', '+', '=', ' ', '\\'),
    maxLength: 300,
    size: 'max',
  });
  const search = fc.tuple(fc.nat(600), fc.nat(260), fc.constantFrom('', '', 'a'));
  const searches = fc.array(search, { minLength: 2 * SEARCHES_PER_INDEX, maxLength: 3 * SEARCHES_PER_INDEX });
  const property = fc.property(text, searches, (text, searches) => {
    const searched = { path: 'a', text };
    const asked = searches.map(([start, length, more]) => text.substr(start, length) + more || 'b');
    expect(asked.map((needle) => [...lettersOf(needle, searched, stepCounter('a'))])).toEqual(
      asked.map((needle) => [...Array(text.length).keys()].filter((at) => text.startsWith(needle, at))),
    );
  });
  fc.assert(property, { numRuns: 40 });
});

test('among many fixes in one file, each is judged by its own place', () => {
  const lines = Array.from({ length: 200 }, (_, fix) => `function f${fix}(a) {\n  requireLimit(a, ${fix});\n}\n`);
  const fixes = lines.map((_, fix) => ({ id: `F${fix}`, file: 'a.js', marker: `requireLimit(a, ${fix})` }));
  const repo = Sandbox.repository({ 'a.js': lines.join(''), 'witness-fixes.json': { fixes } });
  repo.ok('regen');
  expect(repo.json(0, 'verify').summary.pass).toBe(200);

  lines[170] = lines[170].replace('require', '// require');
  lines[180] = lines[180].replace('{', '{\n  return;');
  lines[190] = lines[190].replace('a, ', '\n    a,\n    ');
  lines[199] = '';
  const { results } = repo.write({ 'a.js': lines.join('') }).json(1, 'verify');
  expect(results.filter(({ reason }) => reason !== 'content').map(({ id, reason }) => [id, reason])).toEqual([
    ['F170', 'commented-out'],
    ['F180', 'unreachable'],
    ['F190', 'layout'],
    ['F199', 'marker-gone'],
  ]);
});
