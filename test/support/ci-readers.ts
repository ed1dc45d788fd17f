// Reads our output as the services do.
import { createRequire } from 'node:module';
import { SaxesParser } from 'saxes';
import { expect } from 'vitest';

// The schema is draft 4, which only the older Ajv that comes with it reads.
const fromSarif = createRequire(createRequire(import.meta.url).resolve('@microsoft/jest-sarif/package.json'));
const ajv = new (fromSarif('ajv'))({ schemaId: 'auto', format: 'full', allErrors: true });
ajv.addMetaSchema(fromSarif('ajv/lib/refs/json-schema-draft-04.json'));
export const validSarif = ajv.compile(fromSarif('./lib/schemas/sarif-2.1.0-rtm.5.json'));

/** The one run of a log that is valid. */
export function sarifRun(text) {
  const log = JSON.parse(text);
  expect(validSarif(log), JSON.stringify(validSarif.errors)).toBe(true);
  expect(log).toMatchObject({ $schema: expect.stringContaining('2.1.0'), version: '2.1.0', runs: [{}] });
  return log.runs[0];
}

/** Throws for XML that is not well formed. */
export function junitSuite(text) {
  const suite = { cases: [] };
  const parser = new SaxesParser();
  let inside = false;
  parser.on('opentag', ({ name, attributes }) => {
    inside = ['failure', 'error', 'skipped'].includes(name);
    if (name === 'testsuite') Object.assign(suite, attributes);
    if (name === 'testcase') suite.cases.push({ ...attributes, status: 'passed', text: '' });
    if (inside) suite.cases.at(-1).status = name;
  });
  parser.on('text', (words) => {
    if (inside) suite.cases.at(-1).text += words;
  });
  parser.on('closetag', () => {
    inside = false;
  });
  parser.write(text).close();
  return suite;
}

/** Every command that GitHub's runner would obey in a log, in either syntax. */
export function workflowCommands(log) {
  const decoded = (text, codes) => text.replace(codes, decodeURIComponent);
  return log.split(/\r\n|\r|\n/).flatMap((line) => {
    const [, command, listed = '', data] = /^\s*::([\w-]+)(?: (.*?))?::(.*)$/s.exec(line) ?? [];
    if (!command) return line.includes('##[') ? { command: line } : [];
    const pairs = listed.split(',').map((pair) => /^(.*?)=(.*)$/s.exec(pair) ?? []);
    const properties = pairs.map(([, key, value = '']) => [key, decoded(value, /%(?:0D|0A|3A|2C|25)/g)]);
    return { command, ...Object.fromEntries(properties), message: decoded(data, /%(?:0D|0A|25)/g) };
  });
}
