import type { JunitRunner } from '../../config/prove.js';
import { cargo } from './cargo.js';
import { go } from './go.js';
import { jest } from './jest.js';
import { configured } from './junit.js';
import { maven } from './maven.js';
import { mocha } from './mocha.js';
import { node } from './node.js';
import { pytest } from './pytest.js';
import type { Runner, Site } from './runner.js';
import { vitest } from './vitest.js';

/** The config's come first. */
export function runnerFor(site: Site, own: JunitRunner[]): Runner | undefined {
  return [...own.map(configured), node, vitest, jest, mocha, pytest, go, cargo, maven].find((runner) =>
    runner.owns(site),
  );
}
