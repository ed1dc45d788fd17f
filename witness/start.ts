import { hasCode } from '../ledger/errors.js';
import { main } from './cli.js';
import { EXIT, type Group } from './command.js';

/** Runs the command line as this process. */
export async function start(top: Group, argv: string[]): Promise<void> {
  // Whatever ends the process before a command has answered, it must not look like a pass.
  process.exitCode = EXIT.unchecked;
  let outputLost = false;
  process.stdout.on('error', (error) => {
    // A reader such as `head` has seen enough, which changes no verdict.
    outputLost = !hasCode(error, 'EPIPE');
    if (outputLost) process.exitCode = EXIT.unchecked;
  });
  const status = await main(top, argv);
  if (!outputLost) process.exitCode = status;
}
