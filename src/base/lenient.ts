// For input that counts as absent, and for actions that count as not done, whatever has gone wrong.

export function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export const parsedJson = (text = ''): unknown => ifReadable(() => JSON.parse(text));

/** Whether it has ended without an error. */
export function tried(action: () => void): boolean {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}
