// For input that counts as absent, whatever is wrong with it.

export function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export const parsedJson = (text = ''): unknown => ifReadable(() => JSON.parse(text));
