// Whether a change is work at all: more than notes, comments and stubs.

import { failed, notRun, type Outcome, passed } from '../../base/outcome.js';
import { literally } from '../../base/text.js';
import { sample } from '../../base/wording.js';
import { type ChangedFile, changesOnlyComments, textOf } from '../../proof/change.js';
import type { States } from '../../proof/states.js';
import { roleOf } from '../../source/role.js';
import { newFunctions } from '../../source/stubs.js';
import { textIfReadable } from '../../source/text.js';
import type { Brief } from './brief.js';
import { demandsCode, isUnaskedNote } from './kinds.js';

/** Whether anything has changed but documents and comments. */
export async function changesCode(changed: ChangedFile[]): Promise<boolean> {
  for (const file of changed) if (roleOf(file.path) !== 'doc' && !(await changesOnlyComments(file))) return true;
  return false;
}

export async function substanceOf(states: States, brief: Brief): Promise<Outcome> {
  const [{ changed }, { text, kind }] = [states, brief];
  const paths = changed.map(({ path }) => path);
  if (paths.length > 0 && paths.every((path) => isUnaskedNote(text, path)))
    return failed(`only notes have changed, in ${sample(paths)}`);
  const isHollow = ({ before, after }: ChangedFile) => !before && after?.bytes.length === 0;
  if (kind === 'docs')
    return changed.every(isHollow) ? failed('only empty files are new') : passed('the task asks for documentation');
  // A site's pages and scripts may lie in docs/.
  const isProgram = ({ path }: ChangedFile) => roleOf(path) !== 'doc' || !/\.(?:md|markdown|txt)$/i.test(path);
  if (paths.length > 0 && demandsCode(text) && changed.filter(isProgram).every(isHollow))
    return failed(`the task asks for code, and only documents or empty files have changed: ${sample(paths)}`);
  // Tests that are written first may come with stubs to call.
  const stubs = kind === 'code' ? await stubsIn(states, brief) : [];
  if (stubs.length > 0) return failed(sample(stubs, 3));
  if (await changesCode(changed)) return passed('the change is more than comments');
  const code = paths.filter((path) => roleOf(path) !== 'doc');
  return code.length === 0
    ? notRun('no code has changed')
    : failed(`only comments or blank lines have changed, in ${sample(code)}`);
}

/**
 * A default that does nothing, beside real work, is no stub. One that the task or its tests are about is, and so are
 * all where nothing else is new.
 */
async function stubsIn(states: States, { text, redFiles = [], tests }: Brief): Promise<string[]> {
  const functions = [];
  for (const { path, before, after } of states.parts.fix) {
    const source = textIfReadable(path, after?.bytes);
    const found = source ? await newFunctions(textIfReadable(path, before?.bytes), source) : [];
    functions.push(...found.map((one) => ({ ...one, path })));
  }
  const named = tests.map(({ reference }) => reference.split('::')[0] ?? '').filter((path) => roleOf(path) === 'test');
  const testFiles = [...states.parts.tests, ...[...redFiles, ...named].map(states.fileAt)];
  const ofTests = testFiles.map(({ after }) => textOf(after)).join('\n');
  const real = new Set(functions.flatMap(({ name, stub }) => (stub ? [] : name)));
  return functions.flatMap(({ path, name, stub, hasParameters }) => {
    const has = (where: string, after: string) => new RegExp(`(?<![\\w$])${literally(name)}${after}`).test(where);
    const isAsked = has(ofTests, '\\(\\s*[^\\s)]');
    if (!stub || real.has(name) || (stub === 'constant' && !hasParameters && !isAsked)) return [];
    if (real.size > 0 && !isAsked && !has(text, '\\b')) return [];
    return `${name} in ${path} is a stub: it ${stub === 'constant' ? 'ignores its arguments and returns a constant' : 'only says that it is not written'}`;
  });
}
