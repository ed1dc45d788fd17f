/** What matching needs to know of a language. Where things are is the tokenizer's business (see source.ts). */
export interface Language {
  /** Prism's grammars; the last one is used, and the others are embedded in it. */
  grammars: string[];
  lineComments: string[];
  blockComments: [open: string, close: string][];
  /** Block comments nest or have varying delimiters, so a closing delimiter does not prove that one has ended. */
  nesting?: true;
  /** A comment starts only at the start of a line or after a space. */
  spacedComments?: true;
  /** Both kinds of quote mean the same: always, or for text without escapes and interpolation. */
  quotes?: 'always' | 'plain-text';
  optionalSemicolons?: true;
  /** A comma before a closing bracket means nothing. With 'tuples', except where it makes a tuple of one. */
  trailingCommas?: 'always' | 'tuples';
  /** A line break ends a statement: anywhere, or outside brackets. */
  lineBreaks?: 'always' | 'unbracketed';
  indentation?: true;
  /** A space between tokens has meaning: anywhere, or in CSS selectors. */
  spaces?: 'always' | 'selectors';
}

type Traits = Omit<Language, 'grammars'>;

const C: Traits = { lineComments: ['//'], blockComments: [['/*', '*/']], trailingCommas: 'always' };
const MODERN: Traits = { ...C, nesting: true, optionalSemicolons: true };
const SCRIPT: Traits = { ...C, quotes: 'always', optionalSemicolons: true };
const STYLE: Traits = { ...SCRIPT, spaces: 'selectors' };
const HASH: Traits = { lineComments: ['#'], blockComments: [] };
const WORDS: Traits = { ...HASH, spacedComments: true, lineBreaks: 'always', spaces: 'always' };
const XML: Traits = { lineComments: [], blockComments: [['<!--', '-->']], quotes: 'always' };

/** Extensions or whole file names, then grammars, then traits. */
const TABLE: [string, string, Traits][] = [
  ['js mjs cjs', 'javascript', SCRIPT],
  ['jsx', 'jsx', SCRIPT],
  ['ts mts cts', 'typescript', SCRIPT],
  ['tsx', 'tsx', SCRIPT],
  ['json jsonc', 'json', C],
  ['json5', 'json5', { ...C, quotes: 'always' }],
  ['c h', 'c', C],
  ['cc cpp cxx hh hpp hxx', 'cpp', C],
  ['m mm', 'objectivec', C],
  ['cs', 'csharp', C],
  ['java', 'java', C],
  ['proto', 'protobuf', C],
  ['sol', 'solidity', { ...C, quotes: 'always' }],
  ['go', 'go', { ...C, optionalSemicolons: true }],
  ['rs', 'rust', { ...C, nesting: true, trailingCommas: 'tuples' }],
  ['kt kts', 'kotlin', MODERN],
  ['swift', 'swift', MODERN],
  ['scala', 'scala', { ...MODERN, indentation: true }],
  ['dart', 'dart', { ...C, nesting: true, quotes: 'always', trailingCommas: 'tuples' }],
  ['groovy gradle jenkinsfile', 'groovy', { ...SCRIPT, quotes: 'plain-text' }],
  ['php', 'php', { ...C, lineComments: ['//', '#'], quotes: 'plain-text' }],
  ['tf tfvars hcl', 'hcl', { ...C, lineComments: ['//', '#'] }],
  ['css', 'css', { ...STYLE, lineComments: [] }],
  ['scss', 'scss', STYLE],
  ['less', 'less', STYLE],
  [
    'html htm vue svelte',
    'css javascript markup',
    { ...SCRIPT, blockComments: [...XML.blockComments, ...C.blockComments] },
  ],
  ['xml svg xsd xsl csproj plist', 'markup', XML],
  [
    'py pyi bzl',
    'python',
    {
      ...HASH,
      quotes: 'always',
      optionalSemicolons: true,
      trailingCommas: 'tuples',
      lineBreaks: 'unbracketed',
      indentation: true,
    },
  ],
  [
    'rb rake gemspec gemfile rakefile',
    'ruby',
    {
      ...HASH,
      blockComments: [['=begin', '\n=end']],
      quotes: 'plain-text',
      optionalSemicolons: true,
      trailingCommas: 'always',
      lineBreaks: 'unbracketed',
    },
  ],
  ['ex exs', 'elixir', { ...HASH, trailingCommas: 'always', lineBreaks: 'unbracketed' }],
  ['r', 'r', { ...HASH, quotes: 'always', lineBreaks: 'unbracketed' }],
  ['pl pm', 'perl', { ...HASH, spacedComments: true, quotes: 'plain-text', trailingCommas: 'always' }],
  ['toml', 'toml', { ...HASH, quotes: 'plain-text', trailingCommas: 'always', lineBreaks: 'unbracketed' }],
  ['graphql gql', 'graphql', { ...HASH, trailingCommas: 'always' }],
  ['sh bash zsh', 'bash', { ...WORDS, quotes: 'plain-text', optionalSemicolons: true }],
  ['ps1 psm1', 'powershell', { ...WORDS, blockComments: [['<#', '#>']], quotes: 'plain-text' }],
  ['dockerfile', 'docker', WORDS],
  ['mk makefile', 'makefile', { ...WORDS, indentation: true }],
  ['yml yaml', 'yaml', { ...WORDS, quotes: 'plain-text', indentation: true }],
  ['sql', 'sql', { lineComments: ['--'], blockComments: C.blockComments }],
  [
    'lua',
    'lua',
    {
      lineComments: ['--'],
      blockComments: [['--[', ']']],
      nesting: true,
      quotes: 'always',
      optionalSemicolons: true,
      trailingCommas: 'always',
    },
  ],
  [
    'hs',
    'haskell',
    {
      lineComments: ['--'],
      blockComments: [['{-', '-}']],
      nesting: true,
      lineBreaks: 'unbracketed',
      indentation: true,
    },
  ],
];

const BY_SUFFIX = new Map(
  TABLE.flatMap(([suffixes, grammars, traits]) => {
    const language: Language = { grammars: grammars.split(' '), ...traits };
    return suffixes.split(' ').map((suffix) => [suffix, language] as const);
  }),
);

export function languageOf(path: string): Language | undefined {
  return BY_SUFFIX.get(path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('.')) + 1).toLowerCase());
}
