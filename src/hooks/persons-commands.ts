// The commands by which a person vouches for an agent's work, and which the agent must therefore not run.
const COMMANDS = ['task accept', 'spec approve', 'rule bless'];
const PROGRAMS = ['witness', 'git witness', 'git-witness', 'npx git-witness'];

/** For `permissions.deny` in Claude Code's settings. A plugin cannot set those, so its hook does the same. */
export const DENY_RULES = ['Bash', 'PowerShell'].flatMap((shell) =>
  PROGRAMS.flatMap((program) => COMMANDS.map((command) => `${shell}(${program} ${command} *)`)),
);

/** Quoted text, with what would make a shell run it. */
const QUOTED =
  /(\s(?:-\w*c|-command|\/c|-ArgumentList)\s+|\b(?:eval|iex|Invoke-Expression)\s+|(?<!&)&\s*)?("(?:\\.|[^"\\])*"|'[^']*')/gis;
/** Windows ignores case, and its launchers have extensions. */
const CALL = new RegExp(
  `\\bwitness(?:\\.(?:cjs|cmd|ps1|exe)|@\\S+|[/\\\\]launch)? (?:-ArgumentList )?(${COMMANDS.join('|')})\\b(?! --help\\b| -h\\b)`,
  'i',
);

/** A sentence in quotes, as in a commit message or a search, runs nothing. */
function unquoted(line: string): string {
  return line.replace(QUOTED, (_, runs: string | undefined, text: string) =>
    runs || !/\s/.test(text) ? `${runs ?? ''}${unquoted(text.slice(1, -1))}` : '""',
  );
}

export function shellObjection(line: string): string | undefined {
  const [, command] = CALL.exec(unquoted(line).replace(/(?:[ \t,]|[\\`]\r?\n)+/g, ' ')) ?? [];
  return command && `\`witness ${command}\` is for a person. Ask them to run it.`;
}
