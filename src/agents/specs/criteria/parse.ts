import { type ParsedSpec, parseReading, readingOf } from '../dialects/index.js';
import type { Markdown } from '../markdown.js';
import type { Keywords } from './keywords.js';
import { parseOwn } from './own.js';

/** The criteria of a spec in any dialect. One of our own makes it ours, whatever else it holds. */
export function parseCriteria(markdown: Markdown, keywords: Keywords): ParsedSpec {
  const own = parseOwn(markdown, keywords);
  const reading = own.criteria.length === 0 ? readingOf(markdown, keywords) : undefined;
  const isOursMisplaced = reading?.passages.length === 0 && own.problems.some(({ code }) => code === 'wrong-section');
  return reading && !isOursMisplaced ? parseReading(reading, keywords) : own;
}
