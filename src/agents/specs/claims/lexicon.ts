// What the audit knows by name. An entry lists the spellings of one thing, with `|` between them.

const TECHNOLOGIES = `PostgreSQL|Postgres|psycopg|psycopg2, MySQL, MariaDB, SQLite|sqlite3, MongoDB|Mongo|mongoose, Redis|ioredis,
  Memcached, Cassandra, DynamoDB, Elasticsearch, OpenSearch, ClickHouse, CouchDB, Neo4j, DuckDB, RocksDB, SQL Server, Oracle,
  Kafka, RabbitMQ, NATS, Celery, Sidekiq, BullMQ, GraphQL, gRPC, WebSocket|WebSockets, Protobuf|Protocol Buffers,
  Docker|Dockerfile, Kubernetes|k8s, Terraform, nginx, React, Vue, Angular, Svelte, Django, Flask, FastAPI, Express,
  Rails, Spring Boot, Prisma, Hibernate, pandas, bcrypt, scrypt, argon2|argon2id, PBKDF2, MD5, SHA-1, SHA-256, SHA-512, HMAC,
  AES|AES-128|AES-256, RSA, ECDSA, Ed25519, JWT|JWTs|JSON Web Token|jsonwebtoken, OAuth|OAuth2, SAML, CRC32, gzip, zstd, Brotli,
  LRU, LFU, quicksort, merge sort, heapsort, binary search, breadth-first search|BFS, depth-first search|DFS, Dijkstra,
  Levenshtein, Bloom filter, B-tree, red-black tree, hash map|hash table, linked list, trie, token bucket, leaky bucket,
  sliding window, exponential backoff, consistent hashing, round-robin, Raft, Paxos, TF-IDF, BM25, k-means`;

const SERVICES = `Stripe, PayPal, Braintree, Adyen, Klarna, Plaid, Twilio, SendGrid, Mailgun, Mailchimp, Postmark, Auth0, Okta,
  Cognito, Firebase, Supabase, AWS|Amazon Web Services, S3, SQS, SNS, SES, CloudFront, Azure, GCP|Google Cloud, BigQuery,
  Google Maps, Google Analytics, Google Drive, Google Sheets, Mapbox, Cloudflare, Cloudinary, Heroku, Vercel, Netlify, Sentry,
  Datadog, New Relic, PagerDuty, Mixpanel, LaunchDarkly, Algolia, OpenAI, Anthropic, Slack, Discord, Telegram, WhatsApp,
  Microsoft Teams, Jira, Salesforce, HubSpot, Zendesk, Shopify, Dropbox, Zapier, reCAPTCHA, GitHub, GitLab, Bitbucket`;

/** These are names only with their capital. */
const ALSO_WORDS =
  /^(?:oracle|react|angular|flask|express|rails|raft|stripe|plaid|postmark|azure|sentry|slack|discord|telegram|ses|nats)$/;

export interface Mention {
  type: 'implementation_specific' | 'external_dependency';
  /** The same for all spellings. */
  name: string;
  text: string;
  index: number;
}

const squeezed = (spelling: string) => spelling.toLowerCase().replace(/[ _-]/g, '');

function spellingsOf(list: string, type: Mention['type']) {
  return list.split(/,\s+/).flatMap((name) => name.split('|').map((spelling) => ({ type, name, spelling })));
}

const SPELLINGS = [
  ...spellingsOf(TECHNOLOGIES, 'implementation_specific'),
  ...spellingsOf(SERVICES, 'external_dependency'),
];
const KNOWN = new Map(SPELLINGS.map((entry) => [squeezed(entry.spelling), entry]));
const PATTERNS = SPELLINGS.map(({ spelling }) => spelling.replace(/[ -]/g, '[ _-]?')).sort(
  (a, b) => b.length - a.length,
);
const MENTION = new RegExp(`(?<![a-z\\d])(?:${PATTERNS.join('|')})(?![a-z\\d])`, 'gi');

export function mentionsIn(text: string): Mention[] {
  return [...text.matchAll(MENTION)].flatMap(({ 0: found, index }) => {
    const known = KNOWN.get(squeezed(found));
    return known ? [{ type: known.type, name: known.name, text: found, index }] : [];
  });
}

export function isPlainWord({ text }: Mention): boolean {
  return ALSO_WORDS.test(text);
}

/** The unusual conditions, each with the words that raise it. */
export const EDGE_CASES = [
  /\b(?:empty|blank|zero[ -]length|whitespace-only|no (?:items|results|rows|records|entries|data|input|matches))\b/i,
  /\b(?:null|undefined|missing|absent|omitted|not (?:found|provided|set)|does(?: not|n't) exist|non-?existent|unknown)\b/i,
  /\b(?:invalid|malformed|corrupt(?:ed)?|unsupported|unparsable|not valid)\b/i,
  /\b(?:duplicates?|duplicated|already (?:exists?|taken|registered)|twice)\b/i,
  /\b(?:concurrent(?:ly)?|simultaneous(?:ly)?|race condition|at the same time)\b/i,
  /\b(?:offline|unavailable|unreachable|time[sd] out|is down|(?:network|connection) (?:error|failure|fails|drops|is lost))\b/i,
  /\b(?:too (?:large|long|big|many)|oversized?|overflows?|exceeds?|(?:disk|queue|storage) is full)\b/i,
  /\b(?:negative|out of range|is zero)\b/i,
  /\b(?:expired|revoked)\b/i,
  /\b(?:unicode|emoji|non-ascii|special characters|leap (?:year|day|second)|daylight saving)\b/i,
];
