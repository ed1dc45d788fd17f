import { FINDING, reviewed } from './flows.js';
import { CONFIG, HISTORY, LIST, Sandbox, temporaryFolder } from './sandbox.js';
import { script } from './scripts.js';
import { lineV1 } from './version-1.js';

/** Writes the page outside the repository. `text` is the page without its script, styles and tags. */
export function reported(repo, ...args) {
  const folder = new Sandbox(temporaryFolder());
  const result = repo.json(0, 'report', '--out', folder.path('page.html'), ...args);
  const page = folder.read('page.html');
  const section = (id) => textOf(new RegExp(`<section id="${id}".*?</section>`, 's').exec(page)[0]);
  return { ...result, page, section, text: textOf(page), verdict: result.repositories[0] };
}

function textOf(markup) {
  return markup
    .replace(/<(script|style).*?<\/\1>/gs, '')
    .replace(/<[^>]*>/g, '')
    .replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
}

/** Leaves any element, attribute or comment, and then runs a script and asks for a file beside the page. */
export const hostile = (field) =>
  `${field}"'>--></title></pre></script></style><img src=x onerror=window.ran=1><script>window.ran=1</script>&lt;`;

export const HOSTILE_FIELDS =
  'id desc file marker code subject kept task reason command changed actor flow why folder finding disowned'.split(' ');

/** A lost fix, a kept one, a run, an acceptance and a workflow, with `hostile` text wherever a user gives any. */
export function hostileRepository() {
  const inName = (field) => `${field}"'><img src=x onerror=window.ran=1>`;
  const repo = new Sandbox()
    .write({ [`${inName('folder')}/tasks.md`]: [`- [ ] 1. ${hostile('task')}`, '- [ ] 2. Ship'] })
    .in(inName('folder'));
  const file = `${inName('file')}.txt`;
  repo.git('init', '-q', '-b', 'main');
  repo.commit('Start', {
    [file]: [hostile('marker')],
    'kept.txt': ['guard()'],
    [CONFIG]: { commands: [{ name: hostile('command'), argv: script('') }], runner: { requireProof: false } },
    [LIST]: {
      fixes: [
        { id: hostile('id'), desc: hostile('desc'), file, marker: hostile('marker') },
        { id: '__proto__', desc: `${hostile('kept')}\u202e`, file: 'kept.txt', marker: 'guard()' },
      ],
    },
  });
  repo.sign();
  repo.ok('task', 'run', 'tasks.md', '1', '--', ...script(`write(${JSON.stringify(inName('changed'))}, 'x')`));
  repo
    .withEnv({ GIT_AUTHOR_NAME: `actor"' onclick=window.ran=1 &lt;x` })
    .ok('task', 'accept', 'tasks.md', '2', '--reason', hostile('reason'));
  repo.ok('flow', 'start', hostile('flow'));
  repo.ok('flow', 'abandon', '--reason', hostile('why'));
  repo
    .withEnv({ GIT_AUTHOR_NAME: `author"' onclick=window.ran=1 &lt;x` })
    .commit(hostile('subject'), { [file]: [hostile('code')] });
  repo.witness('regen');
  return repo;
}

/** What only a review and a history from elsewhere can hold. A commit and a date are shown cut short. */
export function hostileRecords() {
  const repo = reviewed('BROKEN', [{ ...FINDING, title: hostile('finding') }]);
  const line = (number) =>
    JSON.stringify({
      ...JSON.parse(lineV1(number, { [hostile('old')]: false })),
      commit: '"><img>',
      issuedAt: '"><img ..>',
    });
  repo.write({ [HISTORY]: [line(1), line(2)] }).ok('history', 'disown', '1', '--reason', hostile('disowned'));
  return repo;
}
