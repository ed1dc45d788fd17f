// Maven's Surefire, read from its JUnit reports.
import { existsSync } from 'node:fs';
import { join, posix, relative } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { isOfHook, readJunit } from './junit.js';
import { foldersAbove, type Runner, type Site } from './runner.js';

/** From the file's module up to the top of its build. */
const modulesAbove = (site: Site) => foldersAbove(site).filter((folder) => existsSync(join(folder, 'pom.xml')));

/** Checks of style and licences that a build may bind to its early phases. A copy with a fix taken out need not pass them. */
const SKIPPED = ['rat', 'checkstyle', 'spotless.check', 'enforcer', 'jacoco', 'license', 'maven.gitcommitid'];

export const maven: Runner = {
  name: 'mvn test',
  usesPackages: false,
  owns: (site) =>
    /\.(?:java|kt|groovy|scala)$/.test(site.file) &&
    /@\w*Test\b|@TestFactory|\bvoid test\w*\(\)/.test(site.text) &&
    modulesAbove(site).length > 0,

  command(job) {
    const modules = modulesAbove(job);
    const [module = job.root, cwd = job.root] = [modules[0], modules.at(-1)];
    const name = [/^package ([\w.]+)/m.exec(job.text)?.[1] ?? [], posix.parse(job.file).name].flat().join('.');
    const argv = [existsSync(join(cwd, 'mvnw')) ? join(cwd, 'mvnw') : 'mvn', '--batch-mode', '--quiet', 'test'];
    // Its own modules are built with it, or their installed versions would stand in.
    if (module !== cwd) argv.push('--projects', relative(cwd, module), '--also-make');
    argv.push(`-Dtest=${name},${name}$*`, '-Dsurefire.failIfNoSpecifiedTests=false', '-DfailIfNoTests=false');
    return { argv: [...argv, '-DtrimStackTrace=false', ...SKIPPED.map((check) => `-D${check}.skip=true`)], cwd };
  },

  async read(job, execution) {
    const reading = await readJunit(join(modulesAbove(job)[0] ?? job.root, 'target/surefire-reports'), isOfHook);
    if (reading?.tests.length) return reading;
    // Maven 3.8 starts with a colour code even in batch mode.
    const printed = stripVTControlCharacters(execution.stdout.kept.toString());
    const errors = printed.match(/(?<=^\[ERROR\] )(?!COMPILATION).*/gm);
    return { tests: [], trouble: execution.exitCode === 0 ? undefined : (errors?.join('\n') ?? execution.stderr.tail) };
  },
};
