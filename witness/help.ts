import { flagOf, flagsOf } from './arguments.js';
import type { Command, Group } from './command.js';

export function helpFor(found: Command | Group, path: string[]): string[] {
  const name = ['witness', ...path].join(' ');
  if (!('commands' in found)) return commandHelp(found, name);
  const sections = found.sections ?? [{ title: 'Commands', commands: found.commands }];
  const width = Math.max(...sections.flatMap(({ commands }) => commands.map((entry) => entry.name.length)));
  return [
    `Usage: ${name} <command> [flags]`,
    '',
    found.summary,
    ...sections.flatMap(({ title, commands }) =>
      block(
        title,
        commands.map((entry) => [entry.name.padEnd(width), entry.summary]),
      ),
    ),
    ...block('Examples', [[`witness ${exampleOf(found)}`], [`${name} <command> --help`]]),
    ...(path.length === 0
      ? ['', 'Exit 0: the claim holds. Exit 1: it does not. Exit 2: it could not be checked.']
      : []),
  ];
}

function exampleOf(entry: Command | Group | undefined): string | undefined {
  return entry && ('commands' in entry ? exampleOf(entry.commands[0]) : entry.example);
}

function commandHelp(command: Command, name: string): string[] {
  const words = Object.entries(command.options)
    .filter(([, { positional, type }]) => positional || type === 'argv')
    .map(([key, { type, required, describe }]) => {
      const word = flagOf(key) + (type === 'list' || type === 'argv' ? '…' : '');
      return [`${type === 'argv' ? '-- ' : ''}${required ? `<${word}>` : `[${word}]`}`, describe];
    });
  const flags = flagsOf(command).map(([flag, , { type, choices, required, describe }]) => {
    const value = type === 'boolean' ? '' : type === 'count' || type === 'limit' ? ' <n>' : ' <value>';
    return [
      `--${flag}${value}`,
      `${describe}${choices ? `. One of: ${choices.join(', ')}` : ''}${required ? ' (required)' : ''}`,
    ];
  });
  return [
    ['Usage:', name, '[flags]', ...words.map(([word]) => word)].join(' '),
    '',
    command.summary,
    ...block('Arguments', words),
    ...block('Flags', flags),
    ...block('Examples', [[`witness ${command.example}`]]),
  ];
}

function block(title: string, rows: string[][]): string[] {
  const width = Math.max(...rows.map(([term = '']) => term.length));
  return rows.length === 0
    ? []
    : ['', `${title}:`, ...rows.map(([term = '', text = '']) => `  ${term.padEnd(width)}  ${text}`.trimEnd())];
}
