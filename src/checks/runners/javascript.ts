// Which of JavaScript's runners a test file is for, and from where it is started.
import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import * as v from 'valibot';
import { parsedJson } from '../../base/lenient.js';
import { textAt } from '../../workspace/files.js';
import { foldersAbove, type Invocation, type Site } from './runner.js';

const Names = v.fallback(v.record(v.string(), v.string()), {});
const PackageSchema = v.object({ scripts: Names, dependencies: Names, devDependencies: Names });

const IMPORTED =
  /(?:\bfrom|\brequire\(|\bimport\(?)\s*['"](?:(node):test|(vitest)|@(jest)\/globals|(mocha|tape|tap|ava|uvu|bun:test|@playwright\/test))['"]/;
const CONFIGURED: Record<string, RegExp> = {
  vitest: /^vite(?:st)?\.config\./,
  jest: /^jest\.config\./,
  mocha: /^\.mocharc\./,
};
/** What a test script passes so that the tests load at all. */
const LOADING =
  /(?<!\S)(?:(?:--(?:import|require|(?:experimental-)?loader|conditions|ui)|-r)[= ][^\s&|;]+|--expose-gc|--experimental-(?!test-coverage)[\w-]+)/g;

function packagesAbove(site: Site) {
  return foldersAbove(site).flatMap((folder) => {
    const text = textAt(join(folder, 'package.json'));
    if (text === undefined) return [];
    const { scripts, dependencies, devDependencies } = v.parse(PackageSchema, { ...Object(parsedJson(text)) });
    const testScripts = Object.entries(scripts).flatMap(([name, script]) => (/test|unit/.test(name) ? script : []));
    return { folder, scripts: [scripts.test ?? '', ...testScripts], needs: { ...dependencies, ...devDependencies } };
  });
}

/** The file's own imports decide, and then the nearest package that names a runner. */
export function scriptRunnerOf(site: Site): string | undefined {
  if (!/\.[cm]?[jt]sx?$/.test(site.file)) return undefined;
  const imported = IMPORTED.exec(site.text)?.slice(1).find(Boolean);
  if (imported) return imported;
  for (const { scripts, needs } of packagesAbove(site)) {
    const named = /\b(vitest|jest|mocha)\b|\b(node)\b[^&|;\n]* --test(?!\S)/.exec(scripts.join('\n'));
    const found = named?.slice(1).find(Boolean) ?? Object.keys(CONFIGURED).find((name) => name in needs);
    if (found) return found;
  }
  return undefined;
}

/** The flags that load code, from the nearest test script that matches. */
export function loadingFlags(site: Site, starts: RegExp): { folder?: string; flags: string[] } {
  for (const { folder, scripts } of packagesAbove(site)) {
    const script = scripts.find((one) => starts.test(one));
    if (script === undefined) continue;
    const flags = (script.match(LOADING) ?? []).flatMap((flag) => flag.replace(/['"]/g, '').split(' '));
    return { folder, flags };
  }
  return { flags: [] };
}

export const dependsOn = (site: Site, name: string) => packagesAbove(site).some(({ needs }) => name in needs);

/** Starts a runner where it is configured, with the programs of `node_modules` first on the path, as npm does. */
export function inPackage(site: Site, argv: string[], env?: Invocation['env']): Invocation {
  const [name = ''] = argv;
  const packages = packagesAbove(site);
  const folders = foldersAbove(site);
  const isHome = (folder: string) =>
    readdirSync(folder).some((entry) => CONFIGURED[name]?.test(entry)) ||
    packages.some((one) => one.folder === folder && one.scripts.some((script) => script.includes(name)));
  const programs = folders.map((folder) => join(folder, 'node_modules/.bin')).filter(existsSync);
  return {
    argv,
    cwd: folders.find(isHome) ?? packages[0]?.folder ?? site.root,
    env: { PATH: [...programs, process.env.PATH].join(delimiter), ...env },
  };
}
