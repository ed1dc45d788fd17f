import ignore, { type Ignore } from 'ignore';

/** Patterns with gitignore's meaning. */
export function patternSet(patterns: string | string[] | Ignore, ignorecase = false): Ignore {
  // Our paths never lead upwards, and the library's own check of that refuses a file named `...`.
  return ignore({ ignorecase, allowRelativePaths: true }).add(patterns);
}

/** Whether a path matches. The patterns have the last word over `byDefault`, with `!` too. */
export function matcher(
  patterns: string[],
  byDefault: (path: string) => boolean = () => false,
): (path: string) => boolean {
  const set = patternSet(patterns.map((pattern) => pattern.replace(/^(!?)\.\//, '$1/')));
  return (path) => {
    const { ignored, unignored } = set.test(path);
    return ignored || (!unignored && byDefault(path));
  };
}

/** The pattern for this path and no other. */
export function literalPattern(path: string): string {
  return `/${path.replace(/[\\*?[\] ]/g, '\\$&')}`;
}
