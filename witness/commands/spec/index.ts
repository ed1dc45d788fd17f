import { approve } from './approve.js';
import { check } from './check.js';
import { status } from './status.js';
import { trace } from './trace.js';

export const spec = [check, trace, approve, status];
