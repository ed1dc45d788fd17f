import { command } from '../command.js';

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
  async run({ shell = process.env.SHELL?.endsWith('zsh') ? 'zsh' : 'bash' }) {
    const script = (await import('../completion.js')).SCRIPTS[shell]((await import('./index.js')).TOP);
    return { json: { shell, script }, text: () => [], raw: script };
  },
});
