export interface Commit {
  oid: string;
  tree: string;
  /** As the commit names them, even where a shallow clone lacks them. */
  parents: string[];
  author: string;
  /** The author's date in ISO 8601, with the author's offset. */
  date: string;
  /** When it was committed, in milliseconds since 1970. */
  time: number;
  subject: string;
  message: string;
}

export interface TreeEntry {
  kind: 'file' | 'folder' | 'symlink' | 'submodule';
  oid: string;
}

/** A file that differs between two commits, with its blob on each side. */
export interface FileChange {
  path: string;
  before?: string;
  after?: string;
  /** A submodule or a link has no such blobs, and these ids on its two sides. */
  pointers?: (string | undefined)[];
}

const KINDS: Record<string, TreeEntry['kind']> = {
  40000: 'folder',
  '040000': 'folder',
  120000: 'symlink',
  160000: 'submodule',
};

export function parseCommit(oid: string, bytes: Buffer): Commit {
  const text = bytes.toString();
  const blank = text.indexOf('\n\n');
  const header = blank < 0 ? text : text.slice(0, blank);
  const message = blank < 0 ? '' : text.slice(blank + 2);
  const values = (name: string) =>
    header.split('\n').flatMap((line) => (line.startsWith(`${name} `) ? line.slice(name.length + 1) : []));
  const [, author = '', seconds = '0', zone = '+0000'] =
    /^(.*?) ?<.*> (\d{1,11}) ([+-]\d{4})/.exec(values('author')[0] ?? '') ?? [];
  return {
    oid,
    tree: values('tree')[0] ?? '',
    parents: values('parent'),
    author,
    date: isoDate(Number(seconds), zone),
    time: 1000 * Number(/> (\d{1,11}) /.exec(values('committer')[0] ?? '')?.[1] ?? seconds),
    subject: subjectOf(message),
    message,
  };
}

/** The first paragraph on one line, as Git shows it. */
export function subjectOf(message: string): string {
  const [paragraph = ''] = message.trim().split(/\r?\n[ \t\r]*\n/, 1);
  return paragraph
    .split('\n')
    .map((line) => line.trim())
    .join(' ');
}

function isoDate(seconds: number, zone: string): string {
  const minutes = (Number(zone.slice(1, 3)) * 60 + Number(zone.slice(3))) * (zone.startsWith('-') ? -1 : 1);
  return `${new Date((seconds + minutes * 60) * 1000).toISOString().slice(0, 19)}${zone.slice(0, 3)}:${zone.slice(3)}`;
}

/** A tree is a run of `<mode> <name>\0<id as bytes>`. */
export function parseTree(oid: string, bytes: Buffer): Map<string, TreeEntry> {
  const entries = new Map<string, TreeEntry>();
  for (let at = 0; at < bytes.length; ) {
    const space = bytes.indexOf(0x20, at);
    const nul = bytes.indexOf(0, space);
    if (space < 0 || nul < 0) throw new Error(`tree ${oid} is corrupt`);
    const kind = KINDS[bytes.toString('latin1', at, space)] ?? 'file';
    at = nul + 1 + oid.length / 2;
    entries.set(bytes.toString('utf8', space + 1, nul), { kind, oid: bytes.toString('hex', nul + 1, at) });
  }
  return entries;
}
