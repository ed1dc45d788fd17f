// A fix as a file: what `git format-patch`, `git diff`, `diff -u` or patch-package writes.
import { parsePatch, type StructuredPatch } from 'diff';
import { messageOf, WitnessError } from '../../../ledger/errors.js';
import { groupBy } from '../../base/collections.js';
import { languageOf } from '../../source/languages.js';
import { fromBytes, sourceText, textIfReadable } from '../../source/text.js';
import { type FileKind, kindOf } from '../../workspace/file-kinds.js';
import { type ChangedFile, hunksOf, type Patch } from './patch.js';
import { followedBy, type Stretch, stretchOf } from './series.js';

const NO_FILE = '/dev/null';
const INSTALLED = /^(?:.*\/)?node_modules\/(?:@[^/]+\/)?[^/]+\//;

/** `name` is what messages call the file. */
export async function patchInFile(name: string, bytes: Buffer): Promise<Patch> {
  const { text } = sourceText(name, bytes);
  const all = parsed(name, text);
  refuseCutOff(name, text, all);
  const files = all.filter(({ hunks }) => hunks.length > 0);
  if (files.length === 0 && !/^diff --git |^Subject: \[.* 0+\//m.test(text))
    throw new WitnessError(
      'invalid-input',
      `${name} is not a unified diff, or changes no text. Make it with \`git format-patch\` or \`diff -u\`.`,
    );
  const changed = [...groupBy(files, (file) => pathOf(name, file))].map(([path, diffs]) =>
    changedFile(name, path, diffs),
  );
  const isBuilt = ({ path }: ChangedFile) => kindInPatch(path) === 'generated' && !path.endsWith('.map');
  const hunks = await hunksOf(changed, kindInPatch);
  // Beside the source a patch of a package changes what is built from it. That is what runs, where the target has it.
  const others = changed.filter((file) => isBuilt(file) && !hunks.some((hunk) => hunk.file === file.path));
  const built = new Set(await hunksOf(others, () => 'source'));
  return {
    hunks: [...hunks, ...built],
    isLookAlike: async () => false,
    counts: (hunk, looks) => !built.has(hunk) || looks !== 'no-code',
  };
}

/** The parser notices a hunk that ends early, and not a cut between two hunks or files. */
function refuseCutOff(name: string, text: string, files: StructuredPatch[]): void {
  const tail = text.slice(Math.max(0, text.lastIndexOf('\ndiff '), text.lastIndexOf('\n@@ ')));
  const hasNoHunk = /^(?:new file|deleted file|new) mode|^(?:rename|copy) to |^(?:GIT b|B)inary /m.test(tail);
  const endsInHeader = /\n--- .*\n\+\+\+ .*(?:\n@[^\n]*)?\s*$/.test(tail) || (tail.startsWith('\ndiff ') && !hasNoHunk);
  const stated = [...text.matchAll(/^ \d+ files? changed(?:, (\d+) insertion[^,\n]*)?(?:, (\d+) deletion)?/gm)].reduce(
    (sum, [, added = 0, removed = 0]) => sum + Number(added) + Number(removed),
    0,
  );
  const changed = files
    .flatMap(({ hunks }) => hunks.flatMap(({ lines }) => lines))
    .filter((line) => /^[-+]/.test(line));
  // A cover letter counts the series once more.
  const isShort = changed.length < stated && !/\n-- ?\r?\n\S+.*\s*$|^Subject: \[.* 0+\//m.test(text);
  if (endsInHeader || isShort)
    throw new WitnessError(
      'invalid-input',
      `${name} is cut off: ${endsInHeader ? 'it ends in the header of a file' : `it has ${changed.length} of the ${stated} changed lines that its summary counts`}. Get it again${endsInHeader ? '' : ' or, if it was trimmed on purpose, delete the line with "changed"'}.`,
    );
}

function parsed(name: string, text: string): StructuredPatch[] {
  // A mail's message may hold anything, and its signature starts as a removed line does.
  const diffs = text
    .replace(/^From [0-9a-f]{40,} .*?(?=^diff --git )/gms, '')
    .replace(/^-- ?\n\d+\.\d+.*\n*(?=diff --git |$(?!\n|.))/gm, '');
  try {
    return parsePatch(diffs);
  } catch (error) {
    throw new WitnessError(
      'invalid-input',
      `${name} is a damaged patch, or no unified diff (${fromBytes(messageOf(error))}). Make it with \`git format-patch\` or \`diff -u\`.`,
    );
  }
}

/** What is built is what runs in an installed package. */
function kindInPatch(path: string): FileKind {
  const kind = kindOf(path.replace(INSTALLED, ''));
  return kind === 'generated' && INSTALLED.test(path) && !path.endsWith('.map') ? 'source' : kind;
}

function pathOf(name: string, { oldFileName, newFileName }: StructuredPatch): string {
  if (!oldFileName || !newFileName)
    throw new WitnessError(
      'invalid-input',
      `${name} has a hunk that names no file. Keep the lines that start with --- and +++.`,
    );
  const [old = [], now = []] = [oldFileName, newFileName].map((path) =>
    fromBytes(path).replace(/^\.\//, '').split('/'),
  );
  // As in `diff -u a.c a.c.new`.
  const isWorkingCopy =
    /^[._~-][^/]*$/.test(newFileName.slice(oldFileName.length)) && newFileName.startsWith(oldFileName);
  const names = newFileName === NO_FILE || isWorkingCopy ? old : now;
  // The first folder only tells the two sides apart, as in `a/` and `b/`.
  const isSide =
    names[0] === 'b' || names[0] === 'a' || (old[0] !== now[0] && ![oldFileName, newFileName].includes(NO_FILE));
  return names.slice(names.length > 1 && isSide ? 1 : 0).join('/');
}

/** `diffs` are those of one file: a series may have several. */
function changedFile(name: string, path: string, diffs: StructuredPatch[]): ChangedFile {
  const [first = [], ...later] = diffs.map(({ hunks }) => hunks.map(stretchOf));
  const stretches = later
    .flat()
    .reduce<Stretch[] | undefined>((known, next) => known && followedBy(known, next), first);
  if (!stretches)
    throw new WitnessError(
      'invalid-input',
      `the patches of ${path} in ${name} do not follow one another. Put the oldest first, or ask about one at a time.`,
    );
  const hunks = diffs.flatMap((diff) => diff.hunks);
  const versions = async () => {
    if (hunks.some(({ lines, newStart }) => newStart > 1 && lines.every((line) => /^[-+\\]/.test(line))))
      throw new WitnessError(
        'invalid-input',
        `${name} shows no lines around its change to ${path}, so that has no place. Make it again without -U0.`,
      );
    return stretches.map(({ start, before, after }) => {
      const opener = start > 1 ? openerFor(path, after.join('')) : '';
      const textOf = (lines: string[]) => textIfReadable(path, Buffer.from(opener + lines.join(''), 'latin1'));
      return { before: textOf(before), after: textOf(after), firstLine: start };
    });
  };
  return { path, deleted: diffs.at(-1)?.newFileName === NO_FILE, versions };
}

/** A hunk may begin inside a comment or a docstring. This is what would have opened it. */
function openerFor(path: string, text: string): string {
  const language = languageOf(path, '');
  if (language?.deadCode === 'bare-strings') {
    const [before = '', after = ''] = text.split('"""');
    const endsLine = /^[ \t]*\n/.test(after);
    return endsLine && /\S/.test(before) && !/(?::|[=(,])\s*$/.test(before) ? '"""' : '';
  }
  const closed = language?.comments.find(
    ({ open, close }) => close && text.includes(close) && !text.slice(0, text.indexOf(close)).includes(open),
  );
  return closed?.open ?? (/^(?:[ \t]+\*(?: .*)?\n)+$/.test(text) ? '/*' : '');
}
