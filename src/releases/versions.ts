import { byCodeUnits } from '../../ledger/canonical.js';

/** In their order, by SemVer's custom, PEP 440 and Maven. */
const STAGES = [
  'dev|snapshot|nightly|canary|next|insiders|experimental',
  'a|alpha',
  'b|beta',
  'm|milestone',
  'pre|preview',
  'c|cr|rc',
].map((words) => new RegExp(`^[-._~]?(?:${words})(?![a-z])`, 'i'));
const NO_RELEASE = /(?:^|[/_-])(?:deploy(?:ed|ment)?|nightly|daily|build|staging|prod(?:uction)?|backup|ci)[/_-]v?\d/i;

/** The version in the name of a tag, a branch or an archive, as in `v1.2`, `curl-7_19_0` or `shop-1.0-rc1.tgz`. */
export function versionIn(name: string): string | undefined {
  const last = name
    .replace(/\/+$/, '')
    .replace(/(?:\.tar)?\.(?!x$)[a-z]+$/, '')
    .replace(/^.*\//, '');
  const [version] = /\d+[._]\d.*|(?<=^v)\d{1,4}(?!\d).*/.exec(last) ?? [];
  return NO_RELEASE.test(name.includes('/') && last !== name.replace(/^.*\//, '') ? last : name)
    ? undefined
    : version?.replace(/(?<=\d)_(?=\d)/g, '.');
}

/** Numbers by their value, and `1.0.0-rc.1` or `1.0rc1` before `1.0.0`. A leading `v` does not count. */
export function byVersion(a: string, b: string): number {
  const [left = [], right = []] = [a, b].map((name) => name.replace(/^v(?=\d)/, '').match(/\d+|\D+/g) ?? []);
  for (let at = 0; at < Math.max(left.length, right.length); at++) {
    const [one = '', other = ''] = [left[at], right[at]];
    // A letter with no number after it marks a later release, as in 1.1.1a.
    const stageOf = (parts: string[], part = parts[at] ?? '') =>
      at > 0 && (at + 1 < parts.length || part.length > 1)
        ? STAGES.findIndex((stage) => stage.test(part)) >>> 0
        : -1 >>> 0;
    const order =
      /^\d/.test(one) && /^\d/.test(other)
        ? Number(one) - Number(other)
        : stageOf(left) - stageOf(right) || byCodeUnits(one, other);
    if (order !== 0) return order;
  }
  return byCodeUnits(a, b);
}
