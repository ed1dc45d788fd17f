import { counted, shellWord } from '../../src/base/wording.js';
import type { WeakMarker } from '../../src/fixes/markers/lint.js';
import { command } from '../command.js';
import { FILES } from '../options.js';
import { detail, failed, type Line, notable, paragraphs, passed } from '../render/terminal.js';

export const lint = command({
  name: 'lint',
  summary: 'Report weak markers, with better ones',
  options: FILES,
  example: 'lint',
  run: async (args) => (await import('../../src/fixes/markers/lint.js')).lint(args),
  text(result) {
    const weak = new Set(result.findings.map(({ id }) => id)).size;
    const verdict = (result.ok ? passed : failed)(`${weak} of ${counted(result.checked, 'marker')} weak`);
    return paragraphs(result.findings.flatMap(findingLines), [verdict]);
  },
});

function findingLines({ id, code, message, suggestion }: WeakMarker): Line[] {
  if (!suggestion) return [notable(`${id}  ${message}`)];
  const { file, marker } = suggestion;
  // Output has no raw line breaks or tabs, so such a marker is written in the shells' $'…' form.
  const typed = /[\n\t]/.test(marker) ? `$'${marker.replace(/['\\]/g, '\\$&')}'` : shellWord(marker);
  return [
    notable(`${id}  ${message}`),
    detail(`try: witness amend ${shellWord(id)} --file ${shellWord(file)} --marker=${typed} --reason 'lint: ${code}'`),
  ];
}
