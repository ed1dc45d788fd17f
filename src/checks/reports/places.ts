// JUnit XML has no standard for where a test is. Each runner's way is turned into a file, if known, and a chain of names.
import type { XmlElement } from '@rgrove/parse-xml';
import type { Place } from './test-case.js';

/** The runners that cannot be told by a single case. */
export type Runner = 'node' | 'nextest' | 'jest or mocha' | 'other';

const SOURCE_FILE = /\.(?:[cm]?[jt]sx?|py|rb|php|bats|sh|feature)$/;
const SCRIPT = /\.[cm]?[jt]sx?$/;
/** What Surefire, in its several versions, and Gradle call a failure of a class's setup or teardown. */
const CLASS_FAILURE = /^(?:|initializationError|executionError|classMethod)$/;

export function runnerOf({ name, attributes }: XmlElement): Runner {
  if (name === 'testsuites' && attributes.uuid !== undefined) return 'nextest';
  return /^(?:jest tests|Mocha Tests)$/.test(attributes.name ?? '') ? 'jest or mocha' : 'other';
}

export function placeOf(testcase: XmlElement, suites: XmlElement[], runner: Runner): Place {
  const { classname = '', name = '' } = testcase.attributes;
  const file = fileOf(testcase, suites, runner);
  if (runner === 'nextest') return { file, chain: name.split('::'), binary: classname };
  if (runner === 'node' || (classname === 'test' && runner === 'other')) return placeByNode(name, suites, file);
  const unloaded = unloadedFile(testcase);
  if (unloaded) return { file: unloaded, chain: [] };
  const chain = name.split(' > ').map((part) => part.trim());
  if (SOURCE_FILE.test(classname)) return { file, chain, ...(runner === 'other' ? {} : { fullName: name.trim() }) };
  // mocha's own reporter writes a single suite, whose name can be set.
  const byXunit = suites[0]?.isRootNode && (runner === 'jest or mocha' || SCRIPT.test(file ?? ''));
  if (byXunit || runner === 'jest or mocha' || (classname === name && name.includes(' '))) {
    const isWhole = !byXunit && ` ${name.trim()}`.endsWith(` ${classname.trim()}`);
    return { file, chain, fullName: (isWhole ? name : `${classname} ${name}`).trim() };
  }
  return /^[\w.$/:-]+$/.test(classname) ? placeInClass(classname, name, file) : { file, chain };
}

function fileOf({ attributes }: XmlElement, suites: XmlElement[], runner: Runner): string | undefined {
  const names = runner === 'node' ? [] : [attributes.classname, suites[0]?.attributes.name];
  const file = attributes.file ?? suites.at(-1)?.attributes.file ?? names.find((one) => one && SOURCE_FILE.test(one));
  // That is mocha's file for a hook outside any group.
  return file === 'undefined' ? undefined : file && slashed(file);
}

function slashed(path: string): string {
  return path.replaceAll('\\', '/').replace(/^\.\//, '');
}

/** jest-junit and pytest write a file that does not load as a case, with the file or its module for a name. */
function unloadedFile({ attributes: { classname, name = '' }, children }: XmlElement): string | undefined {
  if (classname === 'Test suite failed to run') return slashed(name);
  const isUncollected = children.some((one) => 'attributes' in one && one.attributes.message === 'collection failure');
  return isUncollected && !classname ? `${name.replaceAll('.', '/')}.py` : undefined;
}

/** Node's runner nests suites. Version 20 gives each case the class "test", and escapes a quotation mark twice. */
function placeByNode(name: string, suites: XmlElement[], file: string | undefined): Place {
  const chain = [...suites.map((suite) => suite.attributes.name ?? ''), name];
  // A file that crashes is a case of its own, named by its path.
  const isFile = suites.length === 0 && /^(?:\/|[A-Za-z]:|\S+$)/.test(name) && SOURCE_FILE.test(name);
  return {
    file: file ?? (isFile ? name.replaceAll('\\', '/') : undefined),
    chain: chain.map((part) => part.replaceAll('&quot;', '"').trim()),
  };
}

function placeInClass(classname: string, name: string, file: string | undefined): Place {
  const parts = classname.split(/[.$]/);
  const first = parts.findLastIndex((part) => !/^[A-Z]/.test(part)) + 1;
  const classes = parts.slice(first);
  if (classname === name && classes.length === 0) return { file, chain: [name] };
  const module = first > 0 ? `${parts.slice(0, first).join('/')}.py` : undefined;
  if (classname === name || (classes.length > 0 && CLASS_FAILURE.test(name))) return { file, module, chain: classes };
  // What follows a function's name are its parameters or its subtests.
  const own = /^(\w+)([[({/].*)?$/s.exec(name)?.slice(1, 2) ?? name.split(/ > |::/);
  return { file, module, chain: [...classes, ...own] };
}
