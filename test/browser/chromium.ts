import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { onTestFinished } from 'vitest';
import { reported } from '../support/report.js';

function launch() {
  const executablePath = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, 'chromium'))
    .find(existsSync);
  if (!executablePath) throw new Error('there is no chromium on PATH. On Debian: apt-get install chromium');
  const args = [
    '--disable-gpu',
    '--disable-quic',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
  ];
  return chromium.launch({ executablePath, args });
}

/** The test files run in one worker, and so share it. It ends with that worker. */
const browser = await launch();

/** Opens a file, and keeps every other request and every error, among which are breaches of the policy. */
export async function open(path, options = {}) {
  const context = await browser.newContext({ offline: true, ...options });
  onTestFinished(() => context.close());
  const page = await context.newPage();
  const url = pathToFileURL(path).href;
  const [requests, errors] = [[], []];
  page.on('request', (request) => request.url() === url || requests.push(request.url()));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  page.on('pageerror', (error) => errors.push(error.message));
  await page.goto(url);
  return { page, requests, errors };
}

/** The ids of the items that can be seen. */
export const shown = (page) => page.locator('details:visible > summary b').allTextContents();

export const focused = (page) => page.evaluate(() => document.activeElement.textContent);

export async function openAll(page) {
  await page.locator('details').evaluateAll((all) => all.map((one) => one.toggleAttribute('open', true)));
  return page;
}

/** Makes a report, and opens it and each of its items. */
export async function viewed(repo, ...args) {
  const report = reported(repo, ...args);
  const page = await openAll((await open(report.path)).page);
  const texts = async (selector) =>
    (await page.locator(selector).allTextContents()).map((text) => text.replace(/\s+/g, ' ').trim());
  return {
    page,
    texts,
    text: async (selector) => (await texts(selector)).join('\n'),
    verdict: report.verdict,
    repositories: report.repositories,
  };
}
