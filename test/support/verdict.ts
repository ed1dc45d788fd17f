import { presenceIn } from '../../src/match/marker/presence.js';
import { sourceText } from '../../src/source/text.js';

/** 'present', 'layout' or the reason for the loss. A string stands for a marker as `add` would register it. */
export async function verdict(file, fix, content) {
  const pattern = typeof fix === 'string' ? { marker: fix, word: true } : fix;
  const found = await presenceIn(pattern, sourceText(file, Buffer.from(content)));
  if (!found.present) return found.reason;
  return found.relaid ? 'layout' : 'present';
}
