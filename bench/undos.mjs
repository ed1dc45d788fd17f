// Real fixes as patches to take back. Git cuts the hunks, and the patterns here say which are minor, so that the
// verdict does not choose its own questions.
import { execFileSync, spawnSync } from 'node:child_process';
import { standingOf } from '../dist/src/match/cut/patch.js';
import { Workspace } from '../dist/src/workspace/workspace.js';
import { git } from './measure.mjs';

const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/.source;
const HASH_COMMENTS = new RegExp(String.raw`^\s*r?"""[^]*?"""|(${STRING})|#.*`, 'gm');
const SLASH_COMMENTS = new RegExp(String.raw`(${STRING})|//.*|/\*[^]*?\*/`, 'g');
const HAS_HASH_COMMENTS = /\.(?:py|rb|pl|pm|sh|ya?ml|toml|cfg|cmake|am|ac|m4)$|(?:Makefile|CMakeLists\.txt)$/;
const IMPORT =
  /^(?:import\b|from \S+ import\b|# *include\b|use [\w:]+|(?:\w+ )?"[\w./-]+"$)|= require\([^()]*\)[\w.]*;?$/;
/** A type and names, or a prototype, with no value. */
const DECLARATION =
  /^(?:(?:var|let) [^=]+|(?!return|goto|throw|else|delete|await|new)(?:\w+[ *]+)+\w+(?:(?:, *\**\w+)*|\([^=()]*\));)$/;

/** Bytes stay as they are, whatever the file's encoding. */
const output = (cwd, ...args) => execFileSync('git', args, { cwd, maxBuffer: 1 << 30 }).toString('latin1');

function codeLines(cwd, revision, path) {
  const { stdout } = spawnSync('git', ['cat-file', 'blob', `${revision}:${path}`], { cwd, maxBuffer: 1 << 30 });
  const code = stdout.toString('latin1').replace(HAS_HASH_COMMENTS.test(path) ? HASH_COMMENTS : SLASH_COMMENTS, '$1');
  return code.split('\n').flatMap((line) => (line.trim() ? line.trimEnd() : []));
}

/** Whether what is staged for this file changes only comments, imports and declarations. */
function isMinorIn(cwd, path) {
  const major = (revision) =>
    codeLines(cwd, revision, path).filter((line) => !IMPORT.test(line.trim()) && !DECLARATION.test(line.trim()));
  return major('HEAD').join('\n') === major('').join('\n');
}

/** Of each fix, its changes to source files as a `whole` and by `hunk`, as far as they apply in reverse to HEAD. */
export async function undosOf(cwd, fixes) {
  const undos = { whole: [], hunk: [], unapplied: [] };
  const offer = (kind, fix, text, paths, place) => {
    const patch = Buffer.from(text, 'latin1');
    const applies = spawnSync('git', ['apply', '--reverse', '--index', '--check'], { cwd, input: patch }).status === 0;
    const isMinor = () => paths.every((path) => isMinorIn(cwd, path));
    undos[applies ? kind : 'unapplied'].push({ fix, patch, place, isMinor });
  };
  await Workspace.use({ cwd }, async (workspace) => {
    for (const fix of fixes) {
      const diff = ['diff-tree', '-r', '--no-renames', `${fix.commit}~`, fix.commit];
      const paths = git(cwd, ...diff, '--name-only', '-z')
        .split('\0')
        .filter((path) => path && standingOf(path, (one) => workspace.kindOf(one)) === 'source');
      const patches = paths.map((path) => output(cwd, '--literal-pathspecs', ...diff, '-p', '--binary', '--', path));
      offer('whole', fix, patches.join(''), paths, 'whole');
      for (const [index, path] of paths.entries()) {
        const [head, ...hunks] = patches[index].split(/(?<=\n)(?=@@ )/);
        for (const hunk of hunks) offer('hunk', fix, head + hunk, [path], `${path}:${/\+(\d+)/.exec(hunk)[1]}`);
      }
    }
  });
  return undos;
}
