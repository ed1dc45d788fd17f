import { describeUnmerged, type Mending } from '../../src/scan/mend/mend.js';
import type { Output } from '../command.js';
import { notable } from './terminal.js';

/** The patch takes the place of the text, so that it can go through a pipe. */
export function patchOutput(result: Partial<Mending>): Output {
  const { patch = Buffer.alloc(0), unmerged = [] } = result;
  return {
    raw: patch,
    json: { ...result, patch: patch.toString() },
    complaints: unmerged.map(describeUnmerged).map(notable),
  };
}
