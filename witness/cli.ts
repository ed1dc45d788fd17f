import { hasCode, messageOf, WitnessError } from '../ledger/errors.js';
import type { Noted } from '../src/base/options.js';
import { argumentsFor, findCommand, misuse, unknownWord } from './arguments.js';
import { type Arguments, type Command, EXIT, type Group, type Options } from './command.js';
import { type Line, paragraphs, printJson, printLines, printRaw, withProgress } from './render/terminal.js';
import { supervised } from './supervision.js';

declare const VERSION: string;

const usage = () => import('./usage.js');

function print(lines: string[]): number {
  printLines('stdout', lines);
  return EXIT.holds;
}

/** Runs the command line as this process. */
export async function start(top: Group, argv: string[]): Promise<void> {
  // Whatever ends the process before a command has answered, it must not look like a pass.
  process.exitCode = EXIT.unchecked;
  let outputLost = false;
  process.stdout.on('error', (error) => {
    // A reader such as `head` has seen enough, which changes no verdict.
    if (outputLost || hasCode(error, 'EPIPE')) return;
    outputLost = true;
    process.exitCode = EXIT.unchecked;
    printLines('stderr', [{ tone: 'bad', text: `witness: standard output cannot be written: ${messageOf(error)}` }]);
  });
  const status = await main(top, argv);
  if (!outputLost) process.exitCode = status;
}

/** Returns the exit status. */
async function main(top: Group, argv: string[]): Promise<number> {
  let json = asksForJson(argv);
  try {
    if (argv[0] === '--version')
      return await answer({ run: async () => ({ version: VERSION }), text: () => [VERSION] }, {}, json);
    if (argv[0] === '--get-yargs-completions') return print(await (await usage()).completionsFor(top, argv.slice(1)));
    const invocation = findCommand(top, argv[0] === 'help' ? [...argv.slice(1), '--help'] : argv);
    const { found, path, words, unknown } = invocation;
    if ('commands' in found && unknown !== undefined) throw await unknownWord(unknown, found.commands, path);
    const args =
      'commands' in found
        ? { help: words.includes('--help') || words.includes('-h') }
        : await argumentsFor(found, path, words);
    if (args.help) return print(await (await usage()).helpFor(invocation));
    if ('commands' in found) throw misuse(`name a command: ${found.commands.map(({ name }) => name).join(', ')}`, path);
    const { json: flag, format } = args as Record<string, unknown>;
    json = flag === true || format === 'json';
    return await answer(found, { ...args, typed: words }, json);
  } catch (error) {
    return reportError(error, json);
  }
}

/** For an error in the arguments themselves, which leaves nothing parsed. The words after `--` are another program's. */
function asksForJson(argv: string[]): boolean {
  const words = argv.includes('--') ? argv.slice(0, argv.indexOf('--')) : argv;
  return words.some(
    (word, at) => word === '--json' || word === '--format=json' || (word === '--format' && words[at + 1] === 'json'),
  );
}

type Work = Omit<Command, 'name' | 'summary' | 'options' | 'example'>;

function resultOf({ run, progress, supervised: startsPrograms }: Work, args: Arguments<Options>): Promise<unknown> {
  const runWith = (more: object) => run({ ...args, ...more });
  if (startsPrograms) return supervised(runWith);
  return progress ? withProgress(progress, (onProgress) => runWith({ onProgress })) : run(args);
}

async function answer(work: Work, args: Arguments<Options>, json: boolean): Promise<number> {
  const result = await resultOf(work, args);
  const own: Partial<Noted> & { ok?: boolean } = Object(result);
  const output = { json: result, notes: own.notes, ...(await work.output?.(result, args)) };
  const notes = json && 'notes' in Object(output.json) ? [] : (output.notes ?? []);
  printLines('stderr', [
    ...notes.map((note): Line => ({ tone: 'warn', text: `note: ${note}` })),
    ...(output.complaints ?? []),
  ]);
  if (json) printJson(output.json);
  else if (output.raw !== undefined) printRaw(output.raw);
  else printLines('stdout', paragraphs((await work.text?.(result, args)) ?? []));
  return output.exit ?? (own.ok === false ? EXIT.fails : EXIT.holds);
}

function reportError(error: unknown, json: boolean): number {
  const systemCode = error instanceof Error && 'syscall' in error ? 'io' : 'internal';
  const code = error instanceof WitnessError ? error.code : systemCode;
  const message =
    code === 'internal' ? `unexpected error: ${messageOf(error)}. This is a bug in git-witness.` : messageOf(error);
  if (json) printJson({ ok: false, error: { code, message } });
  else printLines('stderr', [{ tone: 'bad', text: `witness: ${message}` }]);
  return code === 'refused' ? EXIT.fails : EXIT.unchecked;
}
