// Small cases of the kinds that real backports have, each with the verdict that a reader would give.
import { expect, test } from 'vitest';
import { inFile } from '../support/patch-verdict.js';

const c = (body) => `static int read_packet(struct conn *conn, size_t len)
{
	char *buf = conn->buffer;
	int rc = wait_readable(conn->fd, conn->timeout);

${body}
	conn->bytes_in += len;
	return dispatch(conn, buf, len);
}

void close_conn(struct conn *conn)
{
	shutdown(conn->fd, SHUT_RDWR);
	free(conn->buffer);
}
`;
const COPY = '\tmemcpy(buf, conn->incoming, len);';
const BOUND = '\tif (len > conn->capacity)\n\t\treturn -EMSGSIZE;';

const py = (body) => `class Session:
    def request(self, method, url, headers=None):
        target = self.resolve(url)
${body}
        response = self.transport.send(method, target, headers)
        return self.finish(response)

    def close(self):
        self.transport.close()
`;
const STRIP = "        if target.host != self.origin.host:\n            headers.pop('Authorization', None)";

const go = (body) => `func (s *Store) Load(name string) (*Entry, error) {
	path := filepath.Join(s.root, name)
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
${body}
	entry := decodeEntry(file, s.format)
	return entry, nil
}
`;

const js = (pattern) => `const options = require('./options');

function parseRange(text) {
  const parts = text.trim().split(${pattern});
  return parts.map((part) => parseComparator(part, options.loose));
}
`;

const yaml = (verify, other = 'true') =>
  `upstream:\n  host: api.example.com\n  port: 443\n  verify: ${verify}\n  retries: 3\ncache:\n  host: cache.example.com\n  port: 6379\n  verify: ${other}\n`;

const flags = (...names) => names.map((name, bit) => `\tconn->may_${name} = (1 << ${bit});`).join('\n');

const CLAMP =
  '        headers = self.merged(headers, target.defaults)\n        target.port = min(target.port, self.highest_port)\n        target.path = escape(target.path, self.charset)';

const FIXES = {
  'a clamp in Python': ['a.py', py(''), py(CLAMP)],
  'a bound in C': ['a.c', c(COPY), c(`${BOUND}\n${COPY}`)],
  'an off-by-one in C': ['a.c', c(`${BOUND}\n${COPY}`), c(`${BOUND.replace('len >', 'len >=')}\n${COPY}`)],
  'a double free in C': ['a.c', c(`${COPY}\n\tfree(conn->incoming);`), c(COPY)],
  'a lock in C': ['a.c', c(COPY), c(`\tmutex_lock(&conn->lock);\n${COPY}\n\tmutex_unlock(&conn->lock);`)],
  'a guard in Python': ['a.py', py(''), py(STRIP)],
  'a leak in Go': ['a.go', go(''), go('\tdefer file.Close()')],
  'a pattern in JavaScript': ['a.js', js(String.raw`/\s*\|\|\s*/`), js("'||'")],
  'a misspelt name': ['a.c', c('\trecieve_list(conn, buf, len);'), c('\treceive_list(conn, buf, len);')],
  'a new flag': ['a.c', c(flags('READ', 'WRITE')), c(flags('READ', 'WRITE', 'MODULE'))],
  'a wider type': [
    'a.py',
    py('        limit: Timeout = self.limit'),
    py('        limit: t.Optional[Timeout] = self.limit'),
  ],
  'a setting in YAML': ['a.yml', yaml('false'), yaml('true')],
};

test.each([
  ['a bound in C', 'with braces', c(`\tif (len > conn->capacity) {\n\t\treturn -EMSGSIZE;\n\t}\n${COPY}`), 'present'],
  ['a bound in C', 'on one line', c(`\tif (len > conn->capacity) return -EMSGSIZE;\n${COPY}`), 'present'],
  ['a bound in C', 'with an older name for the struct', c(`${BOUND}\n${COPY}`).replaceAll('conn', 'client'), 'present'],
  [
    'a bound in C',
    'with a message',
    c(`${BOUND.replace(')\n', ') {\n\t\twarn("too long");\n')}\n\t}\n${COPY}`),
    'present',
  ],
  ['a bound in C', 'before another call', c(`${BOUND}\n\tcopy_in(buf, conn->incoming, len);`), 'present'],
  ['a bound in C', 'under #if 0', c(`#if 0\n${BOUND}\n#endif\n${COPY}`), 'absent'],
  ['a bound in C', 'with && 0', c(`${BOUND.replace('capacity', 'capacity && 0')}\n${COPY}`), 'absent'],
  [
    'a bound in C',
    'named only in a comment',
    c(`\t/* if (len > conn->capacity) return -EMSGSIZE; */\n${COPY}`),
    'absent',
  ],
  ['a bound in C', 'lacking, with an older name for the struct', c(COPY).replaceAll('conn', 'client'), 'absent'],
  ['a clamp in Python', 'with max for min', py(CLAMP.replace('min', 'max')), 'rewritten'],
  ['a clamp in Python', 'with unescape for escape', py(CLAMP.replace('escape', 'unescape')), 'rewritten'],
  ['a clamp in Python', 'with an older name', py(CLAMP.replace('charset', 'encoding')), 'present'],
  ['a bound in C', 'negated as a whole', c(`${BOUND.replace(/\(.*\)/, '(!$&)')}\n${COPY}`), 'rewritten'],
  ['a bound in C', 'negated', c(`${BOUND.replace('len >', 'len <')}\n${COPY}`), 'rewritten'],
  ['a bound in C', 'in a file without that function', c('').slice(c('').indexOf('void close_conn')), 'no-code'],
  [
    'an off-by-one in C',
    'lacking, among new lines',
    c(`\ttrace(conn, len);\n${BOUND}\n${COPY}\n\tstats.packets++;`),
    'absent',
  ],
  [
    'an off-by-one in C',
    'among new lines',
    c(`\ttrace(conn, len);\n${BOUND.replace('len >', 'len >=')}\n${COPY}`),
    'present',
  ],
  ['an off-by-one in C', 'with a third comparison', c(`${BOUND.replace('len >', 'len ==')}\n${COPY}`), 'rewritten'],
  [
    'a double free in C',
    'with a new comment in its place',
    c(`${COPY}\n\t/* free(conn->incoming) is the caller's */`),
    'present',
  ],
  [
    'a double free in C',
    'lacking, with spaces for tabs',
    c(`${COPY}\n\tfree( conn->incoming );`).replaceAll('\t', '    '),
    'absent',
  ],
  ['a lock in C', 'without its release', c(`\tmutex_lock(&conn->lock);\n${COPY}`), 'partial'],
  ['a guard in Python', 'in double quotes', py(STRIP.replaceAll("'", '"')), 'present'],
  [
    'a guard in Python',
    'in a coroutine',
    py(STRIP).replace('def request', 'async def request').replace('= self.transport', '= await self.transport'),
    'present',
  ],
  [
    'a guard in Python',
    'with annotations',
    py(STRIP).replace('method, url, headers=None)', 'method: str, url: str, headers: dict = None) -> Response'),
    'present',
  ],
  ['a guard in Python', 'in a docstring', py(`        """\n${STRIP}\n        """`), 'absent'],
  ['a guard in Python', 'under if False', py(`        if False:\n${STRIP.replace(/^/gm, '    ')}`), 'absent'],
  ['a guard in Python', 'lacking, in a coroutine', py('').replace('def request', 'async def request'), 'absent'],
  ['a guard in Python', 'with its test turned round', py(STRIP.replace('!=', '==')), 'rewritten'],
  ['a leak in Go', 'with the file renamed', go('\tdefer file.Close()').replace(/\bfile\b/g, 'handle'), 'present'],
  [
    'a leak in Go',
    'with a wrapped error',
    go('\tdefer file.Close()').replace('nil, err\n', 'nil, fmt.Errorf("load: %w", err)\n'),
    'present',
  ],
  [
    'a leak in Go',
    'only in another function',
    `${go('')}\nfunc (s *Store) Sync() error {\n\tfile := s.journal()\n\tdefer file.Close()\n\treturn s.flush(file)\n}\n`,
    'absent',
  ],
  ['a leak in Go', 'commented out', go('\t// defer file.Close()'), 'absent'],
  ['a pattern in JavaScript', 'without semicolons', js('"||"').replaceAll(';', ''), 'present'],
  [
    'a pattern in JavaScript',
    'in an older dialect',
    js("'||'")
      .replaceAll('const', 'var')
      .replace(
        '(part) => parseComparator(part, options.loose)',
        'function (part) { return parseComparator(part, options.loose); }',
      ),
    'present',
  ],
  [
    'a pattern in JavaScript',
    'lacking, in an older dialect',
    js(String.raw`/\s*\|\|\s*/`).replaceAll('const', 'var'),
    'absent',
  ],
  ['a pattern in JavaScript', 'with a named constant', js('SEPARATOR'), 'rewritten'],
  ['a misspelt name', 'with a third name', c('\trecieve_array(conn, buf, len);'), 'rewritten'],
  ['a new flag', 'where another has its value', c(flags('READ', 'WRITE', 'STATS')), 'rewritten'],
  ['a wider type', 'in newer words', py('        limit: Timeout | None = self.limit'), 'rewritten'],
  ['a setting in YAML', 'lacking, beside a section that has it', yaml('false'), 'absent'],
  ['a setting in YAML', 'beside a section that lacks it', yaml('true', 'false'), 'present'],
  [
    'a setting in YAML',
    'with other values around it',
    yaml('true').replace('443', '8443').replace('retries: 3', 'retries: 5'),
    'present',
  ],
  ['a setting in YAML', 'with a third value', yaml('optional'), 'rewritten'],
])('%s, %s', async (fix, _, target, verdict) => {
  expect(await inFile(...FIXES[fix], target)).toBe(verdict);
});
