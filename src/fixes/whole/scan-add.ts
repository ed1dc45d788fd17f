import type { Noted } from '../../base/options.js';
import { type Scanned, type ScanOptions, scanIn } from '../../scan/scan.js';
import { Workspace } from '../../workspace/workspace.js';
import type { FixDefinition } from '../fix.js';

export interface ScanResult extends Scanned, Noted {
  added: FixDefinition[];
}

/** Finds commits whose change a later commit took back. It needs no set-up. */
export function scan(options: ScanOptions = {}): Promise<ScanResult> {
  return Workspace.use(options, async (workspace) => {
    const { intact, ...result } = await scanIn(workspace, options);
    const added = options.add ? await (await import('./newcomers.js')).registerIntact(workspace, intact, options) : [];
    return { ...result, added, notes: workspace.notes };
  });
}
