import { countOf, figure } from '../../../model/words.js';
import { NO_OWNER, VIEW_LABELS, type ViewName } from '../../debt/phrases.js';
import { prioritiesIn } from '../../debt/tallies.js';

import { readingOf } from './charts.js';
import type { PageItem, PageScope } from './data.js';
import { ownerValue } from './filters.js';
import { columnsOf, itemDetails, itemRow, PAGE_SIZE } from './item-table.js';
import { html } from './markup.js';

export function find<Kind extends Element>(selector: string, kind: new () => Kind): Kind {
  const element = document.querySelector(selector);
  if (!(element instanceof kind)) throw new Error(`The page has no ${selector}.`);
  return element;
}

/** A browser may refuse storage to a file or a sandboxed frame. The choice then lasts until the page is left. */
export function offerThemes(): void {
  const picker = find('#theme', HTMLSelectElement);
  const apply = () => document.documentElement.style.setProperty('color-scheme', picker.value);
  picker.addEventListener('change', apply);
  try {
    picker.value = localStorage.getItem('debtsync-theme') ?? '';
    picker.addEventListener('change', () => localStorage.setItem('debtsync-theme', picker.value));
    apply();
  } catch {}
}

/** The chart is a slider over its days, for the mouse, a finger and the keyboard. */
export function readOutChart({ trend: { points } }: PageScope): void {
  const slider = document.querySelector<HTMLElement>('#day');
  if (!slider) return;

  const last = points.length - 1;
  const show = (wanted: number) => {
    const index = Math.max(0, Math.min(last, wanted));
    const point = points[index];
    slider.ariaValueNow = String(index);
    slider.ariaValueText = point ? readingOf(point) : '';
    slider.style.setProperty('--at', `${(100 * (index + 0.5)) / points.length}%`);
    slider.classList.toggle('moved', index !== last);
    find('#reading', HTMLElement).textContent = slider.ariaValueText;
  };
  const follow = ({ offsetX }: PointerEvent) => show(Math.floor((offsetX / slider.clientWidth) * points.length));
  slider.addEventListener('pointerdown', follow);
  slider.addEventListener('pointermove', follow);
  // A finger leaves as soon as it lifts, and its reading must stay.
  slider.addEventListener('pointerleave', ({ pointerType }) => pointerType === 'mouse' && show(last));
  slider.addEventListener('keydown', (event) => {
    const moves = {
      ArrowLeft: -1,
      ArrowDown: -1,
      ArrowRight: 1,
      ArrowUp: 1,
      PageDown: -30,
      PageUp: 30,
      Home: -last,
      End: last,
    };
    const move = new Map(Object.entries(moves)).get(event.key);
    if (move === undefined || event.altKey) return;
    event.preventDefault();
    show(Number(slider.ariaValueNow) + move);
  });
  show(last);
}

/** Fills each list with the values that the chosen project has. */
export function offerChoices({ items, counts }: PageScope): void {
  const owners = [...new Set(items.flatMap((item) => item.owners))].sort(new Intl.Collator('en').compare);
  const any = ['', 'Any'];
  const choices = {
    view: (Object.keys(VIEW_LABELS) as ViewName[]).map((view) => [
      view,
      `${VIEW_LABELS[view]} (${figure(counts[view])})`,
    ]),
    priority: [any, ...prioritiesIn(items).map((priority) => [priority ?? 'none', priority ?? 'No priority'])],
    owner: [any, ...[null, ...owners].map((owner) => [ownerValue(owner), owner ?? NO_OWNER])],
    section: [any, ...[...new Set(items.map(({ section }) => section))].map((section) => [section, section])],
  };
  for (const [name, options] of Object.entries(choices)) {
    const markup = html`${options.map(([value, label]) => html`<option value="${value}">${label}</option>`)}`;
    find(`[name=${name}]`, HTMLSelectElement).innerHTML = markup.text;
  }
}

/** Sets each control from the address. Returns a sentence for each value that the report does not have. */
export function showFilters(filters: URLSearchParams): string[] {
  for (const option of document.querySelectorAll('option.unknown')) option.remove();
  return [...document.querySelectorAll<HTMLInputElement | HTMLSelectElement>('input[name], select[name]')].flatMap(
    (control) => {
      const value = filters.get(control.name) ?? '';
      if (control.value !== value) control.value = value;
      if (!(control instanceof HTMLSelectElement) || control.selectedIndex >= 0) return [];
      const label = value.replace(/^:/, '');
      control.add(Object.assign(new Option(label, value, true, true), { className: 'unknown' }));
      return `There is no ${control.name} "${label}" here.`;
    },
  );
}

/** Returns a function that shows the first page of some items. The rest come with the button, or for printing. */
export function pageRows(first: PageScope): (scope: PageScope, items: PageItem[], isOpened: boolean) => void {
  const [body, more] = [find('#table tbody', HTMLTableSectionElement), find('#more', HTMLButtonElement)];
  const columns = columnsOf(first.data);
  let shown = { scope: first, items: first.items, isOpened: false };

  const extendTo = (length: number) => {
    const { scope, items, isOpened } = shown;
    const rows = items.slice(body.rows.length, length).map((item) => itemRow(scope, item, columns, { isOpened }));
    body.insertAdjacentHTML('beforeend', html`${rows}`.text);
    more.hidden = body.rows.length === items.length;
    const count = `${more.hidden ? '' : `The first ${figure(body.rows.length)} of `}${countOf(items.length, 'item')}`;
    find('#count', HTMLElement).textContent = items.length === 0 ? 'No item matches.' : count;
  };
  more.addEventListener('click', () => {
    const { length } = body.rows;
    extendTo(length * 2);
    // Reading goes on where it stopped, not at the button, which is now far below or gone.
    body.rows[length]?.setAttribute('tabindex', '-1');
    body.rows[length]?.focus();
  });
  body.addEventListener('click', ({ target }) => {
    const row = target instanceof Element && target.closest('summary')?.closest('tr');
    const item = row && !row.querySelector('.details') && shown.items[row.sectionRowIndex];
    if (row && item) row.insertAdjacentHTML('beforeend', itemDetails(shown.scope, item).text);
  });
  addEventListener('beforeprint', () => extendTo(shown.items.length));

  return (scope, items, isOpened) => {
    shown = { scope, items, isOpened };
    body.replaceChildren();
    extendTo(PAGE_SIZE);
  };
}
