import { figure } from '../../../model/words.js';
import { scopeOf, subjectOf } from '../../debt/phrases.js';
import { inView } from '../../debt/tallies.js';
import { ownerTable, projectTable } from './comparison.js';
import { find, offerChoices, offerThemes, pageRows, readOutChart, showFilters } from './controls.js';
import {
  type PackedRows,
  type PageData,
  type PageFinding,
  type PageItem,
  type PageScope,
  scopeTo,
  unpackRows,
} from './data.js';
import { facetOf, foldText, indexItems } from './filters.js';
import { html } from './markup.js';
import { overview } from './panels.js';

export interface PackedPage extends Pick<PageData, 'today' | 'projects'> {
  items: PackedRows<PageItem>;
  findings: PackedRows<PageFinding>;
}

export const unpackPage = (packed: PackedPage): PageData => ({
  ...packed,
  items: unpackRows(packed.items),
  findings: unpackRows(packed.findings),
});

/** The address is the page's whole state, so a view can be bookmarked, sent on, and left with Back. */
export const addressed = (): URLSearchParams =>
  new URLSearchParams([...new URLSearchParams(location.hash.slice(1))].filter(([, value]) => value));

/** With no view chosen, the table shows what is open, and a search covers finished items too. */
export function withDefaults(filters: URLSearchParams, { items }: PageData): URLSearchParams {
  const full = new URLSearchParams(filters);
  if (!full.has('view')) full.set('view', full.get('q')?.trim() ? 'all' : 'open');
  // An address that was typed by hand may spell an owner otherwise.
  const plain = (name: string) => foldText(name.replace(/^:?@?/, ''));
  const owner = full.get('owner');
  const owners = owner && owner !== 'none' ? [...new Set(items.flatMap((item) => item.owners))] : [];
  const meant =
    owners.find((name) => `:${name}` === owner) ?? owners.find((name) => plain(name) === plain(owner ?? ''));
  if (meant) full.set('owner', `:${meant}`);
  return full;
}

/** Returns a function that shows one project, or all, above the table. Each is worked out only once. */
export function scopeSwitch(data: PageData): (project: string) => PageScope {
  const known = new Map<string, { scope: PageScope; panels: string; summary: string }>();
  const draw = (project: string) => {
    const scope = scopeTo(data, project);
    const unknown = html`<p class="gap">This report has no project "${project}". <a href="#">Show all projects</a></p>`;
    const panels = project && scope.projects.length === 0 ? unknown : overview(scope);
    return { scope, panels: panels.text, summary: scopeOf(inView(scope.items, 'all'), data.today) };
  };
  return (project) => {
    const drawn = known.get(project) ?? draw(project);
    known.set(project, drawn);
    find('#overview', HTMLElement).innerHTML = drawn.panels;
    find('#subject', HTMLElement).textContent = project || subjectOf(data.projects);
    find('#scope', HTMLElement).textContent = drawn.summary;
    readOutChart(drawn.scope);
    offerChoices(drawn.scope);
    return drawn.scope;
  };
}

/** Sorts or extends a table of projects or owners. What it shows now is read from the table itself. */
export function redrawComparison(scope: PageScope, holder: Element, button: HTMLElement): void {
  const sorted = find(`#${holder.id} [aria-sort] button`, HTMLElement);
  const current = `${sorted.parentElement?.ariaSort === 'descending' ? '-' : ''}${sorted.dataset.sort}`;
  const column = button.dataset.sort;
  const [first, second] = column === 'name' ? [column, `-${column}`] : [`-${column}`, `${column}`];
  const sort = column === undefined ? current : current === first ? second : first;
  const showsAll = column === undefined || !holder.querySelector('.all');
  const { scrollLeft, scrollTop } = find(`#${holder.id} .scroll`, HTMLElement);
  holder.innerHTML = (holder.id === 'by-project' ? projectTable : ownerTable)(scope, { sort, showsAll }).text;
  find(`#${holder.id} .scroll`, HTMLElement).scrollTo(scrollLeft, column === undefined ? scrollTop : 0);
  find(`#${holder.id} [aria-sort] button`, HTMLElement).focus({ preventScroll: true });
}

/** Says what narrows the table besides the controls, and what lies outside the chosen view. */
export function showHints(filters: URLSearchParams, unknown: string[], elsewhere: number): void {
  const labels = { added: 'added in', paid: 'paid in', rule: 'with the finding' };
  const narrowing = Object.entries(labels).flatMap(([name, label]) =>
    filters.has(name) ? `Only items ${label} ${filters.get(name)}.` : [],
  );
  const wider = new URLSearchParams({ ...Object.fromEntries(filters), view: 'all' });
  find('#hints', HTMLElement).innerHTML =
    html`${[...unknown, ...narrowing, ...(filters.has('item') ? ['Only the linked item.'] : [])].join(' ')}
    ${elsewhere > 0 && html`<a href="#${wider.toString()}">Show ${figure(elsewhere)} more that match among all items</a>`}`.text;
}

export function start(): void {
  offerThemes();
  const data = unpackPage(JSON.parse(find('#data', HTMLScriptElement).text) as PackedPage);
  const showScope = scopeSwitch(data);
  let scope = showScope(addressed().get('project') ?? '');
  const [select, showRows] = [indexItems(data), pageRows(scope)];
  const [search, heading] = [find('[name=q]', HTMLInputElement), find('#items', HTMLElement)];
  let isTyping = false;

  const render = () => {
    const filters = withDefaults(addressed(), data);
    const project = filters.get('project') ?? '';
    if (project !== scope.project) scope = showScope(project);
    const items = select(filters);
    const others =
      filters.has('q') && filters.get('view') !== 'all'
        ? select(new URLSearchParams({ ...Object.fromEntries(filters), view: 'all' }))
        : [];
    showHints(filters, showFilters(filters), others.length - items.length);
    showRows(scope, items, filters.has('item'));
    for (const button of document.querySelectorAll<HTMLElement>('#table [data-sort]')) {
      const order = { [`${button.dataset.sort}`]: 'ascending', [`-${button.dataset.sort}`]: 'descending' };
      if (button.parentElement) button.parentElement.ariaSort = order[filters.get('sort') ?? ''] ?? null;
    }
  };
  /** One search is one step back, however many keys it took. */
  const go = (filters: URLSearchParams, typing = false) => {
    const hash = `#${filters.toString()}`;
    if (hash !== (location.hash || '#')) history[typing && isTyping ? 'replaceState' : 'pushState'](null, '', hash);
    isTyping = typing;
    render();
  };
  const change = (name: string, value: string) => {
    const filters = addressed();
    filters.delete('item');
    if (value) filters.set(name, value);
    else filters.delete(name);
    go(filters, name === 'q');
  };
  const goToItems = () => {
    heading.scrollIntoView();
    heading.focus();
  };
  const narrowsItems = () =>
    [...addressed().keys()].some((name) => name === 'q' || (name !== 'project' && facetOf(name, data)));

  const sortBy = (column: string) => {
    const sort = addressed().get('sort');
    change('sort', sort === column ? `-${column}` : sort === `-${column}` ? '' : column);
  };

  addEventListener('input', ({ target }) => {
    if ((target instanceof HTMLInputElement || target instanceof HTMLSelectElement) && target.name)
      change(target.name, target.value);
  });
  addEventListener('click', (event) => {
    if (!(event.target instanceof Element) || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const control = event.target.closest<HTMLElement>('a[href^="#"], [data-sort], .all, #clear');
    if (!control) return;
    event.preventDefault();
    const hash = control.getAttribute('href');
    const compared = control.closest('#by-project, #by-owner');
    if (compared && hash === null) redrawComparison(scope, compared, control);
    else if (control.dataset.sort) sortBy(control.dataset.sort);
    else if (hash === null) go(new URLSearchParams(scope.project ? { project: scope.project } : {}));
    else if (hash === '#items') goToItems();
    else {
      go(new URLSearchParams(hash.slice(1)));
      if (narrowsItems()) goToItems();
      else find('h1', HTMLElement).focus();
    }
  });
  addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.ctrlKey || event.metaKey || event.target === search) return;
    event.preventDefault();
    search.focus();
  });
  addEventListener('submit', (event) => event.preventDefault());
  addEventListener('popstate', () => {
    isTyping = false;
    render();
  });

  render();
  if (narrowsItems()) goToItems();
}
