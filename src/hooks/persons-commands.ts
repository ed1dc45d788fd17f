// The commands by which a person vouches for an agent's work, and which the agent must therefore not run.
const COMMANDS = ['task accept', 'spec approve', 'rule bless'];
const PROGRAMS = ['witness', 'git witness', 'git-witness', 'npx git-witness'];

/** For `permissions.deny` in Claude Code's settings. A plugin cannot set those, so its hook does the same. */
export const DENY_RULES = PROGRAMS.flatMap((program) => COMMANDS.map((command) => `Bash(${program} ${command} *)`));

/** Quoted text, with what would make a shell run it. */
const QUOTED = /(\s-\w*c\s+|\beval\s+)?("(?:\\.|[^"\\])*"|'[^']*')/gs;
const CALL = new RegExp(`\\bwitness(?:\\.cjs|@\\S+|/launch)? (${COMMANDS.join('|')})\\b(?! --help\\b| -h\\b)`);

/** A sentence in quotes, as in a commit message or a search, runs nothing. */
function unquoted(line: string): string {
  return line.replace(QUOTED, (_, runs: string | undefined, text: string) =>
    runs || !/\s/.test(text) ? `${runs ?? ''}${unquoted(text.slice(1, -1))}` : '""',
  );
}

export function shellObjection(line: string): string | undefined {
  const [, command] = CALL.exec(unquoted(line).replace(/(?:[ \t]|\\\n)+/g, ' ')) ?? [];
  return command && `\`witness ${command}\` is for a person. Ask them to run it.`;
}
