import { approve } from './approve.js';
import { audit } from './audit.js';
import { check } from './check.js';
import { ratify } from './ratify.js';
import { status } from './status.js';
import { trace } from './trace.js';

export const spec = {
  name: 'spec',
  summary: 'Approve, check and audit specs',
  commands: [check, trace, audit, ratify, approve, status],
};
