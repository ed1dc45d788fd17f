// Parts a name such as "cart with tax rounds" into the groups and the title that the source declares.
import { posix } from 'node:path';
import { literally } from '../../../base/text.js';
import type { TestCase } from '../../../checks/reports/test-case.js';
import type { Declaration } from '../../../source/declarations.js';
import type { Suite } from './suite.js';

interface Reading {
  chain: string[];
  /** How much of the name the source spells out. */
  spelt: number;
}

const MOST_WORDS = 100;
const UNCLEAR = 'the report does not tell it from a test whose groups and title read the same';

/** What has not passed counts against each way to read the name. A pass counts only where one way is the best. */
export async function parted(suite: Suite, one: TestCase, fullName: string): Promise<TestCase[]> {
  const words = fullName.split(' ');
  if (words.length > MOST_WORDS) return [one];
  const readings = await readingsEndingAt(suite, one, words, words.length);
  // A test with a computed title is known only by a group, which ends earlier in the name.
  for (let end = words.length - 1; end > 0 && !readings.some(({ spelt }) => spelt === words.length); end--)
    readings.push(...(await readingsEndingAt(suite, one, words, end)));
  if (readings.length === 0) return [one];
  const most = Math.max(...readings.map(({ spelt }) => spelt));
  const counted = readings.filter(({ spelt }) => spelt === most || (one.outcome !== 'passed' && most < words.length));
  const chains = [...new Map(counted.map(({ chain }) => [chain.join('\0'), chain])).values()];
  const isUnclear = one.outcome === 'passed' && chains.length > 1;
  return chains.map((chain) => (isUnclear ? { ...one, chain, outcome: 'in-doubt', why: UNCLEAR } : { ...one, chain }));
}

async function readingsEndingAt(suite: Suite, { file }: TestCase, words: string[], end: number): Promise<Reading[]> {
  const rest = end < words.length ? [words.slice(end).join(' ')] : [];
  const readings: Reading[] = [];
  for (let start = 0; start < end; start++) {
    const own = words.slice(start, end).join(' ');
    for (const declaration of await suite.called(own)) {
      if (rest.length > 0 && declaration.kind === 'test') continue;
      if (file !== undefined && posix.basename(file) !== posix.basename(declaration.path)) continue;
      const groups = groupsIn(words.slice(0, start).join(' '), declaration);
      if (!groups) continue;
      const spelt = [...groups.filter((_, at) => !declaration.computed[at]), own].join(' ').split(' ').length;
      readings.push({ chain: [...groups, own, ...rest], spelt });
    }
  }
  return readings;
}

/** The names of the groups around a declaration, if they can make up this text. */
function groupsIn(text: string, { chain, computed }: Declaration): string[] | undefined {
  const groups = chain.slice(0, -1);
  if (!computed.includes(true)) return groups.join(' ') === text ? groups : undefined;
  // Between two computed names any space is as good as another, so the first is taken.
  const patterns = groups.map((name, at) => {
    if (computed[at]) return computed[at + 1] ? '(\\S+)' : '(.+)';
    return `(${literally(name)})`;
  });
  return new RegExp(`^${patterns.join(' ')}$`, 's').exec(text)?.slice(1);
}
