// Search, filters, keys and the theme. It reads the page's text, and never makes markup from it.
const [search, status, repository, theme, matches, controls] = [
  'search',
  'status',
  'repository',
  'theme',
  'matches',
  'controls',
].map((id) => document.getElementById(id));

/** What every item of a kind says: search passes over it, but for the commits that it names. */
const LABELS = '.label, .badge, .mark, dt, thead, .events td:not(:nth-child(3))';
const COMMIT = /\b[0-9a-f]{7}\b/g;

function textOf(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  if (node.matches(LABELS)) return node.textContent.match(COMMIT)?.join(' ') ?? '';
  return [...node.childNodes].map(textOf).join(' ');
}

/** Without case, the accents of European letters, and the layout. */
const folded = (text) =>
  text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .toLowerCase()
    .replace(/\s+/g, ' ');

/** A phrase in quotes, of which the last may be still to come, or a word. */
const TERM = /["“„]([^"“”]*)["“”]?|\S+/g;

const cards = [...document.querySelectorAll('[data-repository]')].map((card) => ({
  card,
  items: [...card.querySelectorAll('[data-item]')].map((element) => ({
    element,
    text: folded(textOf(element)),
    tones: ['', ...element.dataset.item.split(' ')],
  })),
}));
const everything = cards.flatMap(({ items }) => items.map(({ element }) => element));

/** A number matches whole, so that #303 does not find #3031. A commit matches by as much of its id as the page shows. */
function patternOf(word) {
  if (/^(?=.*[a-f])[0-9a-f]{8,64}$|^\d{10,64}$/.test(word)) return new RegExp(`${word}|\\b${word.slice(0, 7)}\\b`);
  const literal = word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  if (/^(?=.*[a-f])[0-9a-f]{4,}$/.test(word)) return new RegExp(literal);
  if (/^\d+$/.test(word)) return new RegExp(`(?<!\\d|\\d[a-f]+)${word}(?!\\d|[a-f]+\\d)`);
  return new RegExp(literal.replace(/^\d/, '(?<!\\d)$&').replace(/\d$/, '$&(?!\\d)'));
}

function filter() {
  const words = [...folded(search.value).matchAll(TERM)]
    .map(([word, phrase = word]) => phrase.trim())
    .filter(Boolean)
    .map(patternOf);
  let shown = 0;
  for (const { card, items } of cards) {
    card.hidden = repository.value !== '' && card.dataset.repository !== repository.value;
    let hidden = 0;
    for (const { element, text, tones } of items) {
      const wanted = tones.includes(status.value) && words.every((word) => word.test(text));
      element.hidden = card.hidden || !wanted;
      if (element.hidden) hidden++;
      else shown++;
    }
    // A list that a filter has emptied must not read as a clean one.
    const notice = card.querySelector('.filtered');
    notice.hidden = hidden === 0;
    notice.textContent = `${hidden} hidden by the search or the filter.`;
  }
  const filtering = words.length > 0 || status.value !== '' || repository.value !== '';
  matches.textContent = filtering ? `Showing ${shown} of ${everything.length} items. Esc shows all.` : '';
}

function clear() {
  for (const control of [search, status, repository]) control.value = '';
  search.blur();
  filter();
}

const visibleItems = () => everything.filter((element) => !element.hidden);

function focus(item) {
  (item?.querySelector('summary') ?? item)?.focus();
}

function move(step) {
  const visible = visibleItems();
  const at = visible.indexOf(document.activeElement.closest('[data-item]'));
  const isBelowTop = (element) => element.getBoundingClientRect().top >= 0;
  focus(at < 0 ? (visible.find(isBelowTop) ?? visible.at(-1)) : visible[at + step]);
}

/** Where there is none, it shows the line that says so. */
function showResults() {
  const [first] = visibleItems();
  (first ?? matches).scrollIntoView({ block: 'nearest' });
  focus(first);
}

const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

function isDark() {
  const chosen = document.documentElement.dataset.theme;
  return chosen ? chosen === 'dark' : systemIsDark.matches;
}

function showTheme() {
  theme.setAttribute('aria-pressed', String(isDark()));
}

function switchTheme() {
  document.documentElement.dataset.theme = isDark() ? 'light' : 'dark';
  showTheme();
}

const KEYS = new Map([
  ['/', () => search.focus()],
  ['j', () => move(1)],
  ['k', () => move(-1)],
  ['t', switchTheme],
  ['Escape', clear],
]);

function actionFor({ key, target, ctrlKey, metaKey, altKey, isComposing }) {
  if (ctrlKey || metaKey || altKey || isComposing) return undefined;
  if (target === search && key === 'Enter') return showResults;
  return key === 'Escape' || !target.matches('input, select') ? KEYS.get(key) : undefined;
}

document.addEventListener('keydown', (event) => {
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});
controls.addEventListener('input', filter);
theme.addEventListener('click', switchTheme);
document.getElementById('roll-up')?.addEventListener('click', () => {
  // A link cannot lead to a repository that the filter hides.
  repository.value = '';
  filter();
});
// The header's height depends on how its parts wrap.
new ResizeObserver(([{ target }]) => {
  document.documentElement.style.setProperty('--header', `${target.offsetHeight}px`);
}).observe(document.querySelector('header'));
systemIsDark.addEventListener('change', showTheme);
// Going back to the page puts the controls' values back too.
addEventListener('pageshow', filter);
showTheme();
controls.hidden = false;
