import type { Workspace } from '../../../workspace/workspace.js';
import { type ParsedSpec, parseReading, readingOf } from '../dialects/index.js';
import { Markdown } from '../markdown.js';
import { type Keywords, keywordsFor } from './keywords.js';
import { parseOwn } from './own.js';

/** The criteria of a spec in any dialect. One of our own makes it ours, whatever else it holds. */
export function parseCriteria(markdown: Markdown, keywords: Keywords): ParsedSpec {
  const own = parseOwn(markdown, keywords);
  const reading = own.criteria.length === 0 ? readingOf(markdown, keywords) : undefined;
  const isOursMisplaced = reading?.passages.length === 0 && own.problems.some(({ code }) => code === 'wrong-section');
  return reading && !isOursMisplaced ? parseReading(reading, keywords) : own;
}

/** The function that it returns reads a spec by its path from the root. */
export function specReader(workspace: Workspace): (path: string) => ParsedSpec {
  const keywords = keywordsFor(workspace.config().specs);
  return (path) => parseCriteria(Markdown.read(workspace.fileAt(path)), keywords);
}
