import { hasCode, messageOf } from '../ledger/errors.js';
import { main } from './cli.js';
import { EXIT, type Group } from './command.js';
import { printLines } from './render/terminal.js';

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
