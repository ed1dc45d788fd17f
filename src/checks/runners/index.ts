import type { JunitRunner } from '../../config/prove.js';
import { cargo } from './cargo.js';
import { go } from './go.js';
import { jest, vitest } from './jest.js';
import { configured } from './junit.js';
import { maven } from './maven.js';
import { mocha } from './mocha.js';
import { node } from './node.js';
import { pytest } from './pytest.js';
import type { Runner, Site } from './runner.js';

/** The config's come first. */
export function runnerFor(site: Site, own: JunitRunner[]): Runner | undefined {
  const runners = [...own.map(configured), node, vitest, jest, mocha, pytest, go, cargo, maven];
  return runners.find((runner) => runner.owns(site));
}
