import { command } from '../command.js';

// yargs' own scripts serve one program name, read past the cursor, and need a newer bash than macOS has.
const SCRIPTS = {
  bash: `_witness() {
  COMPREPLY=($(compgen -W "$(witness --get-yargs-completions "\${COMP_WORDS[@]:1:COMP_CWORD}")" -- "\${COMP_WORDS[COMP_CWORD]}"))
}
complete -o default -F _witness witness git-witness
`,
  zsh: `#compdef witness git-witness
_witness() { compadd -- $(witness --get-yargs-completions "\${(@)words[2,CURRENT]}") || _files; }
compdef _witness witness git-witness
`,
};

export const completion = command({
  name: 'completion',
  summary: 'Print the completion script for a shell, to be sourced',
  options: {
    shell: {
      type: 'string',
      positional: true,
      choices: ['bash', 'zsh'],
      describe: 'bash or zsh (default: from SHELL)',
    },
  },
  example: 'completion bash >> ~/.bashrc',
  run: async ({ shell = process.env.SHELL?.endsWith('zsh') ? 'zsh' : 'bash' }) => ({ shell, script: SCRIPTS[shell] }),
  output: ({ script }) => ({ raw: script }),
});
