// `npm test` is only as good as the script behind it. The rest of package.json stays free to change.

import { ifReadable } from '../base/lenient.js';
import type { Version } from '../changes/contents.js';
import type { Step } from '../changes/steps.js';
import type { TrustedCommand } from '../config/config.js';
import { readIfReadable, type Tree } from '../workspace/tree.js';

type Scripts = Map<string, unknown>;

const RUNNERS =
  /(?:^|[\s/\\"'&|;(])(?:npm|pnpm|yarn|bun|corepack|turbo|lerna|nx|npm-run-all|run-[sp]|--run|\$npm_execpath)(?:\.cmd|\.exe)?(?:[\s:="]|$)/;
const ALIASES: Record<string, string> = { t: 'test', tst: 'test', it: 'test', cit: 'test' };

export function runsScripts({ argv }: TrustedCommand): boolean {
  return RUNNERS.test(argv.join(' '));
}

/** `<path> (script <name>)` for each script that a command runs, directly or not, and that a step has changed. */
export async function changedScripts(tree: Tree, commands: TrustedCommand[], steps: Step[]): Promise<string[]> {
  const lines = commands.filter(runsScripts).map(({ argv }) => argv.join(' '));
  // A new package of a workspace takes nothing away from the checks that there were.
  const ofPackages = steps.filter(({ path, before }) => isPackage(before) || path === 'package.json');
  if (lines.length === 0 || ofPackages.length === 0) return [];
  // The root's scripts run those of the workspace's packages, under any name.
  const ofRoot = scriptsIn(await readIfReadable(tree, 'package.json'));
  lines.push(
    ...[...reached(lines, ofRoot)].map((name) => String(ofRoot.get(name))).filter((line) => RUNNERS.test(line)),
  );

  const changed: string[] = [];
  for (const { path, before, after } of ofPackages) {
    const [old, now] = [await scriptsOf(before), await scriptsOf(after)];
    const moved = before && before.path !== path;
    for (const name of new Set([...reached(lines, old), ...reached(lines, now)])) {
      if (moved || old.get(name) !== now.get(name)) changed.push(`${before?.path ?? path} (script ${name})`);
    }
  }
  return changed;
}

/** The path in what `changedScripts` says, or else the path itself. */
export function fileOfBreach(breach: string): string {
  return breach.replace(/(?<=package\.json) \(script .*\)$/s, '');
}

const isPackage = (version?: Version) => version && /(?:^|\/)package\.json$/.test(version.path);

async function scriptsOf(version: Version | undefined): Promise<Scripts> {
  return scriptsIn(isPackage(version) ? (await version?.content())?.bytes : undefined);
}

export function scriptsIn(bytes: Buffer | undefined): Scripts {
  return new Map(ifReadable(() => Object.entries(JSON.parse(new TextDecoder().decode(bytes)).scripts)));
}

/** The scripts that these command lines name, with their `pre` and `post` ones, and so on through those that run others. */
function reached(lines: string[], scripts: Scripts): Set<string> {
  const names = new Set<string>();
  const pending = [...lines];
  for (const line of pending) {
    const words = line
      .split(/[\s"'&|;()]+/)
      // As `concurrently` and Node write them, and pnpm's regular expressions by their start.
      .map((word) => word.replace(/^(?:(?:npm|pnpm|yarn|bun):|--run=)/, '').replace(/^\/\^?([\w:-]+).*\/$/, '$1*'))
      .map((word) => (Object.hasOwn(ALIASES, word) ? (ALIASES[word] ?? word) : word));
    const isNamed = (name: string) =>
      words.some((word) =>
        word.includes('*') ? word[0] !== '*' && name.startsWith(word.split('*')[0] ?? '') : word === name,
      );
    for (const [name, script] of scripts) {
      if (names.has(name) || !(isNamed(name) || isNamed(name.replace(/^(?:pre|post)/, '')))) continue;
      names.add(name);
      if (RUNNERS.test(String(script))) pending.push(String(script));
    }
  }
  return names;
}
