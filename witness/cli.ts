import yargs, { type Argv } from 'yargs';
import { messageOf, WitnessError } from '../ledger/errors.js';
import { type Arguments, type Command, EXIT, type Group, type Option, type Options, type Output } from './command.js';
import { COMMANDS } from './commands/index.js';
import { printJson, printLines, printRaw } from './render/terminal.js';

declare const VERSION: string;

/** Values reach us as typed: a marker may start with a dash, and an id may look like a number. */
const PARSING = {
  'camel-case-expansion': false,
  'dot-notation': false,
  'nargs-eats-options': true,
  'parse-numbers': false,
  'populate--': true,
  'parse-positional-numbers': false,
};

type Parsed = Record<string, unknown>;

/** Runs the command line and returns its exit status. */
export async function main(argv: string[]): Promise<number> {
  let json = asksForJson(ownWords(argv));
  try {
    const chosen = await choose(argv[0] === 'help' ? [...argv.slice(1), '--help'] : argv);
    if (!chosen) return EXIT.holds;
    json = chosen.parsed.json === true || chosen.parsed.format === 'json';
    return report(await chosen.command.run(argumentsOf(chosen.command.options, chosen.parsed)), json);
  } catch (error) {
    return reportError(error, json);
  }
}

/** Those after `--` are another program's. */
function ownWords(argv: string[]): string[] {
  return argv.includes('--') ? argv.slice(0, argv.indexOf('--')) : argv;
}

/** For an error in the arguments themselves, which leaves nothing parsed. */
function asksForJson(words: string[]): boolean {
  return words.some(
    (word, at) => word === '--json' || word === '--format=json' || (word === '--format' && words[at + 1] === 'json'),
  );
}

/** Undefined where help or the version has been printed. */
async function choose(argv: string[]): Promise<{ command: Command; parsed: Parsed } | undefined> {
  let chosen: { command: Command; parsed: Parsed } | undefined;
  const register = (parser: Argv, entries: (Command | Group)[]): Argv => {
    for (const entry of entries) {
      if ('commands' in entry) parser.command(entry.name, entry.summary, (inner) => register(inner, entry.commands));
      else
        parser.command(
          usageOf(entry),
          entry.summary,
          (inner) => describe(inner, entry),
          (parsed) => {
            chosen = { command: entry, parsed };
          },
        );
    }
    return parser.demandCommand(1, `name a command: ${entries.map(({ name }) => name).join(', ')}`).recommendCommands();
  };
  // yargs takes a last word `help` for a call for help, which would make that an id that does nothing and exits 0.
  const helpWord = ownWords(argv).some((word) => word === '--help' || word === '-h');
  const parser = yargs(argv)
    .scriptName('witness')
    .locale('en')
    .version(VERSION)
    .parserConfiguration(PARSING)
    .wrap(Math.min(process.stdout.columns || 100, 100))
    .strict()
    .exitProcess(false)
    .fail((message, error) => {
      throw new WitnessError(
        'usage',
        `${withoutSecrets(message ?? messageOf(error))}. See --help.`.replace(/([?.])\./, '$1'),
      );
    });
  await register(helpWord ? parser.alias('h', 'help') : parser.help(false), COMMANDS).parseAsync();
  return chosen;
}

/** A private key that was pasted in the wrong place must not be echoed into a log. */
function withoutSecrets(message: string): string {
  return message.replace(/[0-9a-f]{64}/gi, '<64 hex digits>').replaceAll('\n', ' ');
}

function flagOf(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

function usageOf({ name, options }: Command): string {
  const positionals = Object.entries(options).filter(([, option]) => option.positional);
  const words = positionals.map(([key, { type, required }]) => {
    const word = flagOf(key) + (type === 'list' ? '..' : '');
    return required ? `<${word}>` : `[${word}]`;
  });
  return [name, ...words].join(' ');
}

function describe(parser: Argv, { options, example }: Command): Argv {
  const json: Option = { type: 'boolean', describe: 'Print one JSON document' };
  for (const [key, { type, describe, required, positional, choices }] of Object.entries({ ...options, json })) {
    if (type === 'argv') parser.epilogue(`After --: ${describe}`);
    else if (positional) parser.positional(flagOf(key), { type: 'string', describe });
    else if (type === 'boolean') parser.option(flagOf(key), { type, describe });
    else parser.option(flagOf(key), { type: 'string', nargs: 1, describe, choices, demandOption: required });
  }
  return parser.example(`witness ${example}`, '');
}

function argumentsOf(options: Options, parsed: Parsed): Arguments<Options> {
  const rest = (parsed['--'] ?? []) as string[];
  if (rest.length > 0 && !Object.values(options).some(({ type }) => type === 'argv')) {
    throw new WitnessError('usage', 'this command takes nothing after --');
  }
  const values = Object.entries(options).map(([key, { type }]) => {
    const value = type === 'argv' ? rest : parsed[flagOf(key)];
    const misuse = (problem: string) => new WitnessError('usage', `--${flagOf(key)} ${problem}`);
    if (value === undefined || type === 'boolean') return [key, value];
    if (type === 'list' || type === 'argv') return [key, [value].flat().map(String)];
    if (typeof value !== 'string') throw misuse(Array.isArray(value) ? 'is given more than once' : 'needs a value');
    if (type === 'string') return [key, value];
    const least = type === 'count' ? 1 : 0;
    if (!/^\d{1,15}$/.test(value) || Number(value) < least) throw misuse(`takes a whole number from ${least}`);
    return [key, Number(value)];
  });
  return Object.fromEntries(values);
}

function report(
  { json: document, text, exit = EXIT.holds, notes = [], complaints = [], raw }: Output,
  json: boolean,
): number {
  if (!json || !('notes' in Object(document)))
    printLines(
      process.stderr,
      notes.map((note) => ({ tone: 'warn', text: `note: ${note}` })),
    );
  printLines(process.stderr, complaints);
  if (json) printJson(document);
  else if (raw !== undefined) printRaw(raw);
  else printLines(process.stdout, text());
  return exit;
}

function reportError(error: unknown, json: boolean): number {
  const systemCode = error instanceof Error && 'syscall' in error ? 'io' : 'internal';
  const code = error instanceof WitnessError ? error.code : systemCode;
  const message =
    code === 'internal' ? `unexpected error: ${messageOf(error)}. This is a bug in git-witness.` : messageOf(error);
  if (json) printJson({ ok: false, error: { code, message } });
  else printLines(process.stderr, [{ tone: 'bad', text: `witness: ${message}` }]);
  return code === 'refused' ? EXIT.fails : EXIT.unchecked;
}
