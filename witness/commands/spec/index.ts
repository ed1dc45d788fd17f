import { approve } from './approve.js';
import { status } from './status.js';

export const spec = [approve, status];
