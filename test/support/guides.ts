// Plays a page of the manual as its reader would type it. CONTRIBUTING.md has the convention.
import { chmodSync } from 'node:fs';
import { CLI, Sandbox } from './sandbox.js';

/** A line with its continuations and its here-document. */
const COMMAND = /^(?:.*\\\n)*(?:.*<<'END'\n[\s\S]*?^END$|.+)/gm;
const PROMPTED = /^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm;
/** What differs from run to run: run ids, dates, hashes and keys, and durations. */
const VARYING = /\b(?:\d{8}-\d{6}-[0-9a-f]{6}|\d{4}-\d\d-\d\d(?:T[\d:.]+Z)?|[0-9a-f]{7,}\b|\d+\.\d s\b)/g;

export const blocks = (text, languages) =>
  [...text.matchAll(new RegExp(`^\`\`\`(${languages})\n(.*?)^\`\`\``, 'gms'))].map(([, language, code]) => ({
    language,
    code,
  }));

const stepsOf = (text) =>
  blocks(text, 'sh|console').flatMap(({ language, code }) =>
    language === 'sh'
      ? code.match(COMMAND).map((command) => ({ command }))
      : [...code.matchAll(PROMPTED)].map(([, command, shown]) => ({ command, shown })),
  );

const masked = (output) => output.replace(VARYING, '#').replace(/\n*$/, '\n');

/** A line of `…` stands for any lines, and a `…` within a line for any part of that line. */
function shows(shown, printed) {
  const pattern = masked(shown)
    .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
    .replace(/^…\n/gm, '(?:.*\n)*')
    .replaceAll('…', '.*');
  return new RegExp(`^${pattern}$`).test(masked(printed));
}

/** Runs a page's commands in one shell, and returns those whose exit status or output is not as the page says. */
export function departures(text, folder = new Sandbox()) {
  const steps = stepsOf(text);
  if (steps.length === 0) throw new Error('the page has no commands');
  const bin = new Sandbox().write({ witness: `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n` });
  chmodSync(bin.path('witness'), 0o755);
  const script = steps.map(({ command }) => `${command}\nprintf '\\0%s\\0' $?\n`).join('');
  const results = folder
    .withEnv({ PATH: `${bin.root}:${process.env.PATH}`, GIT_AUTHOR_NAME: 'Example', NO_COLOR: '1' })
    .run('bash', ['-c', `exec 2>&1\n${script}`])
    .stdout.split('\0');
  return steps.flatMap(({ command, shown }, index) => {
    const [printed, status] = results.slice(2 * index);
    const expected = /# exit (\d)$/.exec(command)?.[1] ?? '0';
    return status === expected && (shown === undefined || shows(shown, printed)) ? [] : { command, status, printed };
  });
}
