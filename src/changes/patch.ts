// Writes steps in the form that `git apply` reads (git-diff(1), "Generating patch text with -p").
import { isUtf8 } from 'node:buffer';
import { deflateSync } from 'node:zlib';
import { SOURCE_LIMIT } from '../base/limits.js';
import { quotedPath, SUBMODULE } from '../git/checkout.js';
import { type Edit, linesOf } from '../source/lines.js';
import { readFile } from '../workspace/files.js';
import { isRegular } from './against-commit.js';
import type { Content } from './contents.js';
import { compare, type Step, sameBytes } from './steps.js';

const CONTEXT = 3;
const BASE_85 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~';

export function isOfSubmodule({ before, after }: Step): boolean {
  return before?.mode === SUBMODULE || after?.mode === SUBMODULE;
}

/** `prefix` leads from the top of the repository to the root. */
export async function patchOf(steps: Step[], prefix: string): Promise<string> {
  let patch = '';
  for (const step of steps.filter((one) => !isOfSubmodule(one))) {
    const { path, before, after } = step;
    // Git has a file that becomes a symlink as a deletion and an addition.
    if (before && after && isRegular(before) !== isRegular(after)) {
      patch += await filePatch({ path, before }, prefix);
      patch += await filePatch({ path, after }, prefix);
    } else patch += await filePatch(step, prefix);
  }
  return patch;
}

async function filePatch(step: Step, prefix: string): Promise<string> {
  const { before, after } = step;
  const [from, to] = [prefix + (before?.path ?? step.path), prefix + step.path];
  const [a, b] = [quotedPath(`a/${from}`), quotedPath(`b/${to}`)];
  const lines = [`diff --git ${a} ${b}`];
  if (!before || !after) lines.push(`${after ? 'new' : 'deleted'} file mode ${(after ?? before)?.mode}`);
  else if (before.mode !== after.mode) lines.push(`old mode ${before.mode}`, `new mode ${after.mode}`);
  if (from !== to) lines.push(`rename from ${quotedPath(from)}`, `rename to ${quotedPath(to)}`);
  if (before && after && sameBytes(before, after)) return `${lines.join('\n')}\n`;

  const none = '0'.repeat((before ?? after)?.blob.length ?? 0);
  lines.push(
    `index ${before?.blob ?? none}..${after?.blob ?? none}${before?.mode === after?.mode ? ` ${after?.mode}` : ''}`,
  );
  const compared = await compare(step);
  const text = compared.edits && Buffer.from(hunks(linesOf(compared.before?.bytes), compared.edits), 'latin1');
  // Text in another encoding goes as binary, so that a patch is always UTF-8.
  if (!text || !isUtf8(text)) return `${lines.join('\n')}\n${binary(step.path, compared.after)}`;
  if (text.length > 0) lines.push(`--- ${before ? tabbed(a) : '/dev/null'}`, `+++ ${after ? tabbed(b) : '/dev/null'}`);
  return `${lines.join('\n')}\n${text}`;
}

const tabbed = (name: string) => (name.includes(' ') ? `${name}\t` : name);

export function hunks(old: string[], edits: Edit[]): string {
  const marked = (mark: string, lines: string[]) =>
    lines.map((line) => mark + (line.endsWith('\n') ? line : `${line}\n\\ No newline at end of file\n`)).join('');
  const range = (start: number, length: number) => `${start + Math.min(length, 1)},${length}`;
  let [text, body, shift, growth, start, end] = ['', '', 0, 0, 0, 0];
  for (const [index, edit] of edits.entries()) {
    if (body === '') start = end = Math.max(0, edit.start - CONTEXT);
    body += marked(' ', old.slice(end, edit.start)) + marked('-', edit.removed) + marked('+', edit.added);
    end = edit.start + edit.removed.length;
    growth += edit.added.length - edit.removed.length;
    if ((edits[index + 1]?.start ?? Infinity) - end <= 2 * CONTEXT) continue;
    const after = old.slice(end, end + CONTEXT);
    const length = end + after.length - start;
    text += `@@ -${range(start, length)} +${range(start + shift, length + growth)} @@\n${body}${marked(' ', after)}`;
    [body, shift, growth] = ['', shift + growth, 0];
  }
  return text;
}

/** The new bytes, deflated, in lines of base 85 that each start with a letter for their length. */
function binary(path: string, content: Content | undefined): string {
  const bytes =
    (content?.file === undefined
      ? content?.bytes
      : readFile(content.file, path, { ...SOURCE_LIMIT, of: 'a file in a patch' })) ?? Buffer.alloc(0);
  const deflated = deflateSync(bytes);
  const lines = ['GIT binary patch', `literal ${bytes.length}`];
  for (let at = 0; at < deflated.length; at += 52) {
    const piece = deflated.subarray(at, at + 52);
    const padded = Buffer.concat([piece], Math.ceil(piece.length / 4) * 4);
    const line = [BASE_85[9 + piece.length]];
    for (let word = 0; word < padded.length; word += 4) {
      for (let place = 85 ** 4; place >= 1; place /= 85)
        line.push(BASE_85[Math.floor(padded.readUInt32BE(word) / place) % 85]);
    }
    lines.push(line.join(''));
  }
  return `${lines.join('\n')}\n\n`;
}
