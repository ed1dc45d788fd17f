// A flag that names a file to write must not cost one of our own, of this repository or of any other.
import { statSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { ifExists, WitnessError } from '../../ledger/errors.js';
import { isKeyHex } from '../../ledger/keys.js';
import { LineFile } from '../../ledger/lines.js';
import { ifReadable } from '../base/lenient.js';
import { DOCUMENT_LIMIT } from '../base/limits.js';
import { CONFIG_FILE, configFromText, entriesFolderOf, parseConfig } from '../config/config.js';
import { locate, nearestFolder } from '../git/location.js';
import { readFile, realOf } from './files.js';

const NAMES = {
  fixes: 'a fix list',
  entry: "in a fix list's folder",
  manifest: 'a manifest',
  history: 'a ledger',
  config: 'a config',
  evidence: 'kept for evidence and rules',
  state: 'kept for local state',
  key: 'a private key',
};

type Kind = keyof typeof NAMES;

const EVIDENCE = ['runs', 'approvals', 'ratifications', 'blessings', 'workflows', 'rules', 'patches'];

/** `flag` is without its dashes. The flag of a kind of file, such as `history`, may name a file of that kind. */
export function refuseOverwrite(absolute: string, flag: string): void {
  const target = realOf(absolute);
  const kind = [kindByPlace(absolute), kindByPlace(target), kindByContent(target)].find((one) => one && one !== flag);
  if (kind)
    throw new WitnessError(
      'usage',
      `--${flag} would write to ${absolute}, which is ${NAMES[kind]}. Nothing was written. Name another file.`,
    );
}

/** Any folder above the file may be a root. */
function kindByPlace(path: string): Kind | undefined {
  const location = locate(dirname(path));
  if (location && /^(?:worktrees\/[^/]+\/)?witness\//.test(relative(location.commonDir, path).replaceAll(sep, '/')))
    return 'state';
  const root = nearestFolder(dirname(path), (folder) => kindUnder(folder, path) !== undefined);
  return root === undefined ? undefined : kindUnder(root, path);
}

function kindUnder(root: string, path: string): Kind | undefined {
  const configFile = join(root, CONFIG_FILE);
  const { paths, workflow } =
    ifReadable(() => configFromText(readFile(configFile, configFile, DOCUMENT_LIMIT)?.toString() ?? null)) ??
    parseConfig();
  const folders = [...EVIDENCE.map((name) => `.witness/${name}`), workflow.logFolder];
  if (folders.some((folder) => path.startsWith(join(root, folder) + sep))) return 'evidence';
  // A list that only a flag names has its folder too.
  const beside = root.replace(/\.entries$/, '.json');
  if (beside !== root && kindByContent(beside) === 'fixes') return 'entry';
  if (path.startsWith(join(root, entriesFolderOf(paths.fixes)) + sep)) return 'entry';
  const files = Object.entries({ ...paths, config: CONFIG_FILE }) as [Kind, string][];
  return files.find(([, name]) => realOf(join(root, name)) === path)?.[0];
}

/** For the files that only a flag has ever named. */
function kindByContent(path: string): Kind | undefined {
  if (!ifExists(() => statSync(path))?.isFile()) return undefined;
  const lines = ifReadable(() => lastLines(path)) ?? [];
  if (lines.length === 1 && lines.every(isKeyHex)) return 'key';
  const entries = lines.map((line) => ifReadable(() => JSON.parse(line)));
  if (entries.some((entry) => (entry?.parents && entry.signer) || (entry?.issuedAt && entry.commit))) return 'history';
  const document = ifReadable(() => JSON.parse(new TextDecoder().decode(readFile(path, path, DOCUMENT_LIMIT))));
  if (document?.integrity && document.manifest) return 'manifest';
  return Array.isArray(document?.fixes) ? 'fixes' : undefined;
}

/** Two, since a ledger's last line may be torn or a conflict marker. */
function lastLines(path: string): string[] {
  const [file, lines] = [new LineFile(path), [] as string[]];
  try {
    for (const { text } of file.backwards()) if (text !== '' && lines.push(text) === 2) break;
    return lines;
  } finally {
    file.close();
  }
}
