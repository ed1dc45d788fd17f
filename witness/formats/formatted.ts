import { messageOf, WitnessError } from '../../ledger/errors.js';
import type { Noted } from '../../src/base/options.js';
import { byKind, type Judgement } from '../../src/gate/finding.js';
import type { WorkspaceOptions } from '../../src/workspace/workspace.js';
import { type Arguments, exitOf, type Output } from '../command.js';
import { type Line, MARKS, marked, paragraphs, printRaw, standardError } from '../render/terminal.js';
import type { Audience } from './publish.js';

export const FORMAT = {
  format: {
    type: 'string',
    describe: 'What to print (default: text)',
    choices: ['text', 'json', 'markdown', 'github', 'sarif', 'junit'],
  },
  json: { type: 'boolean', describe: 'The same as --format json' },
} as const;

type Formatted = Output & { judgement: Judgement };

/** How a command shows what `formatted` gives it. */
export const JUDGED = { text: ({ judgement }: Formatted) => textOf(judgement), output: (output: Formatted) => output };

interface Request {
  name: string;
  args: Arguments<typeof FORMAT> & WorkspaceOptions;
  /** Whether to tell GitHub without being asked to. Only `--format text` then keeps it from that. */
  onGitHub?: boolean;
}

/**
 * Runs a check and answers in the format that was asked for. An error gets a document too, which is never a pass.
 * Only a published judgement shows the findings that have passed.
 */
export async function formatted(
  request: Request,
  run: (isPublished: boolean) => Promise<{ result: Noted; judgement: Judgement }>,
): Promise<Formatted> {
  const audience = audienceOf(request);
  const published = async (judgement: Judgement, notes: string[]) =>
    audience ? (await import('./publish.js')).publish(audience, judgement, notes) : { raw: undefined, notes };
  const { result, judgement } = await run(audience !== undefined).catch(async (error) => {
    const { raw } = await published({ outcome: 'not-run', verdict: [messageOf(error)], findings: [] }, []);
    if (raw !== undefined) printRaw(raw);
    throw error;
  });
  const { raw, notes } = await published(judgement, result.notes);
  return { json: { ...result, notes }, judgement, exit: exitOf(judgement.outcome), raw, notes };
}

/** Undefined where plain text or JSON is all that is wanted. */
function audienceOf({ name, args, onGitHub }: Request): Audience | undefined {
  if (args.json && (args.format ?? 'json') !== 'json')
    throw new WitnessError('usage', `--json and --format ${args.format} ask for different things. Pass one of them.`);
  const format = args.format ?? (args.json ? 'json' : undefined) ?? (onGitHub ? 'github' : 'text');
  if (format === 'text') return undefined;
  if (format === 'github') return { name, options: args, document: undefined, annotations: process.stdout };
  // The runner obeys commands on either stream, so stdout can stay one document.
  const annotations = onGitHub ? standardError() : undefined;
  const document = format === 'json' ? undefined : format;
  return document || annotations ? { name, options: args, document, annotations } : undefined;
}

function textOf({ outcome, verdict, findings }: Judgement): Line[] {
  return paragraphs(
    ...byKind(findings.filter(({ kind }) => kind.outcome !== 'passed')).flatMap(([kind, some]) => [
      marked(MARKS[kind.outcome], kind.brief ?? some),
      kind.advice?.split('\n') ?? [],
    ]),
    verdict.map((line, at) => (at === verdict.length - 1 ? MARKS[outcome](line) : line)),
  );
}
