import type { FixResult } from '../../src/fixes/results.js';
import type { VerifyResult } from '../../src/fixes/verify.js';
import { command, EXIT } from '../command.js';
import { FILES, publicKey } from '../options.js';
import { driftLines, lossLines, uncheckedLines } from '../render/fixes.js';
import { failed, type Line, notRun, paragraphs, passed } from '../render/terminal.js';

const NOT_CHECKED: Record<string, string> = {
  'not-built': 'generated files are not built. Build first, or pass --source-only.',
  'nothing-registered': 'nothing is registered. Start with `witness add` or `witness scan --add`.',
  'no-source-entries': 'every fix is in a generated file. Build, and leave out --source-only.',
  'definition-lost': 'the history has fixes that the list has dropped or changed.',
};

export const verify = command({
  name: 'verify',
  summary: 'Check the signature, and that every fix is still there',
  options: {
    strict: { type: 'boolean', describe: 'Fail on drift too' },
    sourceOnly: { type: 'boolean', describe: 'Leave out fixes in generated files' },
    at: { type: 'string', describe: "Check this revision's files, not the working tree's" },
    publicKey,
    ...FILES,
  },
  example: 'verify --source-only',
  async run(args) {
    const result = await (await import('../../src/fixes/verify.js')).verify(args);
    const exit = { passed: EXIT.holds, failed: EXIT.fails }[result.status as string] ?? EXIT.unchecked;
    return { json: result, text: () => render(result, args.strict === true), exit, notes: result.notes };
  },
});

function render({ status, results, summary, problems, signature }: VerifyResult, strict: boolean): Line[] {
  const having = (...statuses: FixResult['status'][]) => results.filter((result) => statuses.includes(result.status));
  const unsigned = signature ? results.filter((result) => !result.signed).length : 0;
  const notChecked =
    summary.skippedGenerated + having('unchecked').filter(({ reason }) => reason !== 'not-built').length;
  const counts = [
    `${summary.pass} pass`,
    ...(['drift', 'regressed', 'missing'] as const)
      .filter((name) => summary[name] > 0)
      .map((name) => `${summary[name]} ${name}`),
    ...(notChecked > 0 ? [`${notChecked} not checked`] : []),
    ...(unsigned > 0 ? [`${unsigned} not signed yet`] : []),
  ].join(' · ');

  let seal = 'no manifest: checked from the fix list alone';
  if (signature?.authenticity === 'self-attested') seal = 'self-attested: a checksum, which anyone can make';
  else if (signature) seal = `signed by ${signature.publicKey.slice(0, 16)}`;
  const verdict = `${counts}${problems.length === 0 ? ` (${seal})` : ' (the manifest does not verify)'}`;
  const closing = { passed: [passed(verdict)], failed: [failed(verdict)] }[status as string];
  return paragraphs(
    problems.map(({ message }) => failed(message)),
    having('regressed', 'missing').flatMap((result) => lossLines(result)),
    having('drift')
      .filter(({ reason }) => strict || reason !== 'content')
      .flatMap(driftLines),
    uncheckedLines(having('unchecked')),
    closing ?? [...(results.length > 0 ? [verdict] : []), notRun(`not verified: ${NOT_CHECKED[status]}`)],
  );
}
