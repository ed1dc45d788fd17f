import { messageOf } from '../../ledger/errors.js';

/** What stands in for a part of the report that could not be read, so that the other parts are still shown. */
export class Unread {
  readonly why: string;

  constructor(why: string) {
    this.why = why;
  }
}

export type Part<T> = T | Unread;

export async function partOf<T>(read: () => Promise<T>): Promise<Part<T>> {
  try {
    return await read();
  } catch (error) {
    return new Unread(messageOf(error));
  }
}

export function ifRead<T>(part: Part<T>): T | undefined {
  return part instanceof Unread ? undefined : part;
}

/** For what the page can do without, or shows the failure of elsewhere. */
export const orNothing = async <T>(read: () => Promise<T>) => ifRead(await partOf(read));
