import type { Supervision } from '../src/checks/execute.js';
import { standardError } from './render/terminal.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** For a command that starts programs only if it is `asked` to. Their output is not shown. */
export function supervisedIf<T>(asked: unknown, work: (supervision: Supervision) => Promise<T>): Promise<T> {
  return asked ? supervised(({ signal }) => work({ signal })) : work({});
}

/** Runs `work` so that Ctrl-C ends the programs that it has started, and a terminal shows their output. */
export async function supervised<T>(work: (supervision: Supervision) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const abort = () => controller.abort();
  for (const signal of SIGNALS) process.on(signal, abort);
  try {
    const onOutput = standardError().isTTY ? (chunk: Uint8Array) => void standardError().write(chunk) : undefined;
    return await work({ signal: controller.signal, onOutput });
  } finally {
    for (const signal of SIGNALS) process.off(signal, abort);
  }
}
