import { basename } from 'node:path';
import type { Containment } from './answer.js';
import { byVersion } from './versions.js';

const AFTER_A_FIX = { absent: 'lost again', partial: 'partly lost again', 'no-code': 'code gone' };
const VERSION = /\d+\.\d+/;

const lineOf = ({ target }: Containment) => VERSION.exec(basename(target))?.[0];
/** Without an archive's extension, which would put 1.0-1.tgz before 1.0.tgz. */
const versionOf = ({ target }: Containment) =>
  /\d+\.\d.*?(?=(?:\.tar)?(?:\.[a-z]+)?$)/.exec(basename(target))?.[0] ?? '';

/** 2.0.0 has not lost the fix of a 1.9.1 that came out after it. An archive has no date, so only its line can tell. */
function follows(result: Containment, fixed: Containment): boolean {
  if (result.date && fixed.date) return Date.parse(result.date) >= Date.parse(fixed.date);
  return lineOf(result) === lineOf(fixed);
}

/** In which releases one fix came and went, as in "fixed from 4.2.1; lost again in 5.0.0". It takes two versions. */
export function rangesOf(all: Containment[]): string | undefined {
  const results = all.filter(lineOf).sort((a, b) => byVersion(versionOf(a), versionOf(b)));
  if (results.length < 2) return undefined;
  const parts: string[] = [];
  let fixed: Containment | undefined;
  for (const [index, result] of results.entries()) {
    const { target, verdict } = result;
    if (verdict === results[index - 1]?.verdict) continue;
    const isLater = fixed && follows(result, fixed);
    if (verdict === 'present') parts.push(`fixed from ${target}`);
    else if (verdict === 'rewritten') parts.push(`${isLater ? 'rewritten in' : 'cannot tell from'} ${target}`);
    else if (isLater) parts.push(`${AFTER_A_FIX[verdict]} in ${target}`);
    else if (verdict === 'partial') parts.push(`partly fixed in ${target}`);
    else if (verdict === 'absent' && index > 0) parts.push(`unfixed from ${target}`);
    if (verdict === 'present') fixed = result;
  }
  const mayBeFixed = fixed || results.some(({ verdict }) => verdict === 'rewritten');
  return (mayBeFixed ? parts : [...parts, 'fixed in none of these versions']).join('; ');
}
