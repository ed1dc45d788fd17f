// Help and completion: yargs makes them from the commands' definitions.
import yargs, { type Argv } from 'yargs';
import { findCommand, type Invocation, isFlag, operandsOf, optionsOf } from './arguments.js';
import { type Command, EXIT_MEANINGS, type Group } from './command.js';

const TYPES = {
  string: 'string',
  boolean: 'boolean',
  count: 'number',
  limit: 'number',
  list: 'array',
  argv: 'array',
} as const;

function define(entry: Command | Group): Argv {
  const cli = yargs().locale('en').version(false).help(false).wrap(null).exitProcess(false);
  for (const option of optionsOf(entry)) {
    const { name, type, describe, choices, required } = option;
    if (isFlag(option)) cli.option(name, { type: TYPES[type], describe, choices, demandOption: required });
    else cli.positional(name, { describe, choices });
  }
  if ('commands' in entry) for (const { name, summary } of entry.commands) cli.command(name, summary);
  return cli;
}

function exampleOf(entry: Command | Group | undefined): string | undefined {
  return entry && ('commands' in entry ? exampleOf(entry.commands[0]) : entry.example);
}

export async function helpFor({ found, path }: Invocation): Promise<string[]> {
  // yargs has one list of commands, and no headings in it.
  const sections = ('commands' in found && found.sections) || [];
  const lists = sections.map(({ title, commands }) =>
    [
      title.endsWith('?') ? title : `${title}:`,
      ...commands.map(({ name, summary }) => `  ${name.padEnd(10)}  ${summary}`),
    ].join('\n'),
  );
  const usage = ['Usage: $0', 'commands' in found ? '<command> [flags]' : '[flags]', ...operandsOf(found)].join(' ');
  const cli = define(lists.length > 0 ? { ...found, commands: [] } : found)
    .scriptName(['witness', ...path].join(' '))
    .usage([usage, found.summary, ...lists].join('\n\n'))
    .example(`witness ${exampleOf(found)}`, '');
  if ('commands' in found) cli.example('$0 <command> --help', '');
  if (path.length === 0) cli.epilog(EXIT_MEANINGS);
  return (await cli.getHelp()).split('\n');
}

/** What may stand in place of the last word. Given nothing, the shell offers files. */
export async function completionsFor(top: Group, typed: string[]): Promise<string[]> {
  const current = typed.at(-1) ?? '';
  const { found, words, unknown } = findCommand(top, typed.slice(0, -1));
  const offers = unknown === undefined ? await define(found).getCompletion(['witness', ...words, current]) : [];
  // yargs adds descriptions for the shell in SHELL, which may not be the one that asks.
  return offers
    .map((offer) => offer.replace(/[:\t].*/, ''))
    .filter((offer) => current !== '' || !offer.startsWith('-'));
}
