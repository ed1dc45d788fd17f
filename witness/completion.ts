// Completion scripts, made from the commands themselves. They start no process.
import { flagsOf } from './arguments.js';
import type { Command, Group } from './command.js';

/** Shell code that sets `offer` from `line`, the words before the cursor, and `current`. Left empty, files are offered. */
function cases(top: Group): string {
  const rows: string[] = [];
  const row = (pattern: string, words: readonly string[], condition = '') =>
    rows.push(`    ${pattern}) ${condition}offer="${words.join(' ')}" ;;`);
  const visit = (entry: Command | Group, start: string) => {
    if ('commands' in entry) {
      row(
        `"${start}"`,
        entry.commands.map(({ name }) => name),
      );
      for (const inner of entry.commands) visit(inner, `${start}${inner.name} `);
      return;
    }
    const flags = flagsOf(entry);
    for (const [flag, , { choices }] of flags) if (choices) row(`"${start}"*"--${flag} "`, choices);
    const first = Object.values(entry.options).find(({ positional }) => positional)?.choices;
    if (first) row(`"${start}"`, first);
    row(
      `"${start}"*`,
      flags.map(([flag]) => `--${flag}`),
      '[[ $current == -* ]] && ',
    );
  };
  visit(top, '');
  return `  case $line in\n${rows.join('\n')}\n  esac`;
}

export const SCRIPTS = {
  bash: (top: Group) => `_witness() {
  local current=\${COMP_WORDS[COMP_CWORD]} line= offer= word
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do line+="$word "; done
${cases(top)}
  COMPREPLY=($(compgen -W "$offer" -- "$current"))
}
complete -o default -F _witness witness git-witness
`,
  zsh: (top: Group) => `#compdef witness git-witness
_witness() {
  local current=\${words[CURRENT]} line= offer= word
  for word in \${words[2,CURRENT-1]}; do line+="$word "; done
${cases(top)}
  if [[ -n $offer ]]; then compadd -- \${=offer}; else _files; fi
}
compdef _witness witness git-witness
`,
};
