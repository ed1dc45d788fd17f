// Search, filters, keys and the theme. It reads the page's text, and never makes markup from it.
const [search, status, repository, theme, matches, controls] = [
  'search',
  'status',
  'repository',
  'theme',
  'matches',
  'controls',
].map((id) => document.getElementById(id));

const cards = [...document.querySelectorAll('[data-repository]')].map((card) => ({
  card,
  items: [...card.querySelectorAll('[data-item]')].map((element) => ({
    element,
    text: element.textContent.toLowerCase(),
  })),
}));
const everything = cards.flatMap(({ items }) => items.map(({ element }) => element));

function filter() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  let shown = 0;
  for (const { card, items } of cards) {
    card.hidden = repository.value !== '' && card.dataset.repository !== repository.value;
    let hidden = 0;
    for (const { element, text } of items) {
      const wanted = [element.dataset.item, ''].includes(status.value) && words.every((word) => text.includes(word));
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

function move(step) {
  const visible = everything.filter((element) => !element.hidden);
  const at = visible.indexOf(document.activeElement.closest('[data-item]'));
  const next = at < 0 ? visible.find((element) => element.getBoundingClientRect().top >= 0) : visible[at + step];
  (next?.querySelector('summary') ?? next)?.focus();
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
  if (target === search && key === 'Enter') return () => move(1);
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
systemIsDark.addEventListener('change', showTheme);
// Going back to the page puts the controls' values back too.
addEventListener('pageshow', filter);
showTheme();
controls.hidden = false;
