import { beforeEach, describe, expect, test } from 'vitest';
import { fixed, lacks, outcomes } from '../support/proofs.js';
import { Sandbox } from '../support/sandbox.js';
import { finish, started } from '../support/work.js';

const tags = (values) =>
  Object.entries(values)
    .map(([name, value]) => `<${name}>${value}</${name}>`)
    .join('');
const plugin = (name, version) => tags({ plugin: tags({ artifactId: `maven-${name}-plugin`, version }) });
const POM = tags({
  project: tags({
    modelVersion: '4.0.0',
    groupId: 'shop',
    artifactId: 'cart',
    version: '1',
    properties: tags({ 'maven.compiler.release': 17 }),
    dependencies: tags({
      dependency: tags({ groupId: 'org.junit.jupiter', artifactId: 'junit-jupiter', version: '5.10.2', scope: 'test' }),
    }),
    build: tags({ plugins: plugin('resources', '3.3.1') + plugin('compiler', '3.13.0') + plugin('surefire', '3.5.4') }),
  }),
});
const cart = (...methods) => ({ 'src/main/java/shop/Cart.java': ['package shop;', 'class Cart {', ...methods, '}'] });
const tests = (...methods) => ({
  'src/test/java/shop/CartTest.java': [
    'package shop;',
    'import static org.junit.jupiter.api.Assertions.*;',
    'import org.junit.jupiter.api.Test;',
    'class CartTest {',
    ...methods.map((method) => `  @Test void ${method}`),
    '}',
  ],
});
const [BROKEN, FIXED] = ['static int cap(int n) { return n; }', 'static int cap(int n) { return Math.min(n, 9); }'];
const START = { 'pom.xml': POM, '.gitignore': ['target'], ...cart(BROKEN) };

/** They come from Maven Central, which a closed network does not reach, or from the local repository. */
const lacksPlugins = () =>
  /ResolutionException|Could not (?:transfer|resolve)/.test(
    new Sandbox().write({ ...START, ...tests('runs() {}') }).run('mvn', ['--batch-mode', '--quiet', 'test']).output,
  );

describe.skipIf(lacks('mvn', '--version'))('Maven', { timeout: 300_000 }, () => {
  beforeEach(({ skip }) => skip(lacksPlugins(), 'Maven cannot get its plugins'), 300_000);

  test('a failed assertion proves the fix', () => {
    const added = tests('caps() { assertEquals(9, Cart.cap(10)); }', 'idles() { assertEquals(2, Cart.cap(2)); }');
    expect(outcomes(fixed(START, { ...cart(FIXED), ...added }).json(0, 'prove', 'HEAD'))).toEqual({
      'CartTest > caps': 'failed passed',
      'CartTest > idles': 'passed passed',
    });
  });

  test('a test of a new method proves no fix, and proves a task once that method is emptied', () => {
    const work = {
      ...cart(BROKEN, 'static int half(int n) { return n / 2; }'),
      ...tests('halves() { assertEquals(2, Cart.half(4)); }'),
    };
    expect(fixed(START, work).json(2, 'prove', 'HEAD').why).toContain('cannot find symbol');
    const repo = started('- [ ] 1. Add the half', START, { commands: [{ name: 'test', argv: ['mvn', '-q', 'test'] }] });
    expect(finish(repo, 0, work)['work-proven']).toMatch(/^passed: .*halves fails when the new code is emptied/);
  });
});
