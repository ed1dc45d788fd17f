import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { configFromText } from '../../src/config/config.js';
import { findCommand, isFlag, optionsOf } from '../../witness/arguments.js';
import { TOP } from '../../witness/commands/index.js';
import { blocks, departures } from '../support/guides.js';
import { BROKEN, FIXED, PROJECT, Sandbox } from '../support/sandbox.js';

const markdownIn = (folder) =>
  readdirSync(join(PROJECT, folder), { recursive: true }).flatMap((name) =>
    name.endsWith('.md') ? `${folder}/${name}` : [],
  );
const PAGES = ['README.md', 'CHANGELOG.md', 'CONTRIBUTING.md', ...markdownIn('docs'), ...markdownIn('examples')];
const read = (page) => readFileSync(join(PROJECT, page), 'utf8');

/** The pages whose commands run, each in an empty folder. */
const GUIDES = [
  'changes',
  'ci',
  'fixes',
  'getting-started',
  'hooks',
  'ledger',
  'markers',
  'prove',
  'releases',
  'report',
  'rules',
  'scan',
  'specs',
  'supervised-build',
  'tasks',
  'workflows',
].map((name) => `docs/${name}.md`);

test.each(GUIDES)('the commands of %s print what it shows', (page) => {
  expect(departures(read(page))).toEqual([]);
});

test('a wrong line, a line that is left out unmarked and a wrong exit status each fail a guide', () => {
  const wrong = [
    ['echo 2 pass', '1 pass'],
    ['echo 1 pass', '1 p.ss'],
    ['seq 3', '1', '3'],
    ['seq 3', '1', '2'],
    ['seq 3', '2', '…'],
    ['seq 3', '1…3'],
    ['echo surprise'],
    ['true  # exit 1'],
  ];
  const right = [['seq 4', '1', '…', '4'], ['echo in 0123abc at /tmp', 'in 4f2a91c at …'], ['false  # exit 1']];
  const typed = [...wrong, ...right].map((lines) => `$ ${lines.join('\n')}\n`).join('');
  const page = `\`\`\`console\n${typed}\`\`\`\n\`\`\`sh\nfalse && true\necho unread\n\`\`\`\n`;
  expect(departures(page).map(({ command }) => command)).toEqual([
    ...wrong.map(([command]) => command),
    'false && true',
  ]);
});

test('a page that shows output is a guide, or quotes one', () => {
  const shownBy = (page) => blocks(read(page), 'console').map(({ code }) => code);
  const tested = GUIDES.flatMap(shownBy);
  // Installing takes a registry, which a guide's test does not have.
  const others = PAGES.filter((page) => page !== 'docs/install.md');
  expect(others.flatMap(shownBy).filter((code) => !tested.includes(code))).toEqual([]);
});

test("the README's commands work", () => {
  const repo = Sandbox.repository({ 'src/cart.js': BROKEN });
  repo.commit('Fix: reject empty orders', { 'src/cart.js': FIXED });
  // Its outputs are those of the guides.
  const readme = read('README.md').replaceAll('```console', '```text');
  expect(departures(readme, repo.clone())).toEqual([]);
  const { scripts } = JSON.parse(read('package.json'));
  expect(readme.match(/(?<=npm ci && npm )(?!install)\w+/g).map((name) => name in scripts)).toEqual([true, true]);
});

test('every config that a page shows opens, and its preset starts', () => {
  const configs = PAGES.flatMap((page) => (page.startsWith('docs/') ? blocks(read(page), 'json') : []));
  expect(configs.length).toBeGreaterThan(5);
  for (const { code } of configs) expect(() => configFromText(code), code).not.toThrow();
  const repo = Sandbox.repository({
    'witness.config.json': configs.find(({ code }) => code.includes('"presets"')).code,
  });
  expect(repo.json(0, 'flow', 'start', 'trial', '--preset', 'quick').phase).toBe('write');
});

test('every command and flag that a page names exists', () => {
  const mentions = PAGES.flatMap((page) =>
    [...read(page).matchAll(/(?<=^|^\$ |`|^git |`git )witness ((?:[a-z]|--help)[^`\n|>#]*)/gm)].map(([, words]) => [
      page,
      words,
    ]),
  );
  expect(mentions.length).toBeGreaterThan(150);
  for (const [page, mention] of mentions) {
    const { found, words, unknown } = findCommand(TOP, mention.split(' -- ')[0].match(/[^\s[\]]+/g));
    expect(unknown, `${page}: ${mention}`).toBeUndefined();
    const flags = found.commands
      ? ['help']
      : optionsOf(found)
          .filter(isFlag)
          .flatMap(({ name }) => [name, `no-${name}`]);
    expect(
      words.filter((word) => word.startsWith('--') && !flags.includes(word.slice(2).split('=')[0])),
      `${page}: ${mention}`,
    ).toEqual([]);
  }
});

test('every link between pages leads somewhere', () => {
  const anchors = (page) =>
    read(page)
      .match(/^#+ .*/gm)
      .map((heading) =>
        heading
          .replace(/^#+ |[^\w -]/g, '')
          .toLowerCase()
          .replaceAll(' ', '-'),
      );
  const broken = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return existsSync(join(PROJECT, target)) && (!anchor || anchors(target).includes(anchor))
        ? []
        : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});
