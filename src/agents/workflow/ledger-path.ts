import { fileNameFor } from '../../base/wording.js';

/** Where `FLOWS` keeps a workflow, from the root. It stands apart so that a hook can ask without loading the schemas. */
export const ledgerPathOf = (id: string) => `.witness/workflows/${fileNameFor(id)}.jsonl`;
