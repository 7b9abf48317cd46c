import { abridge } from '../../../model/group.js';
import { nameOf } from '../../../model/item.js';
import { countOf, figure } from '../../../model/words.js';
import { NO_OWNER } from '../../debt/phrases.js';
import { byOwner, byProject, compareRow } from '../../debt/tallies.js';
import { ageOf, dailyCounts, dayBefore } from '../../debt/trend.js';
import { sparkline } from './charts.js';
import type { PageItem, PageProject, PageScope } from './data.js';
import { filterUrl, type ItemFilter } from './filters.js';
import { breakable, itemUrl, ownerName } from './item-table.js';
import { html, type SafeHtml } from './markup.js';

export const TREND_DAYS = 90;
/** Hundreds of rows make choosing a project slow, so the rest wait until they are asked for. */
export const COMPARED_ROWS = 20;

export interface ComparisonView {
  /** A column's name, after a `-` for the largest first. */
  sort: string;
  showsAll: boolean;
}
export const FIRST_VIEW: ComparisonView = { sort: '-overdue', showsAll: false };

export const COMPARED = { open: 'Open', overdue: 'Overdue', drifted: 'Drifted', added: 'Added', paid: 'Paid' };

interface ComparedGroup {
  name: string;
  heading: SafeHtml;
  filter: Omit<ItemFilter, 'view'>;
  items: PageItem[];
  /** Open items on each known day, ending today. */
  trend: number[];
  /** Where its items are. */
  projects: PageProject[];
}

export const knownDays = (project: PageProject): number => Math.min(TREND_DAYS, project.completeFor ?? TREND_DAYS);

export function isCountKnown(view: keyof typeof COMPARED, project: PageProject): boolean {
  if (view === 'added' || view === 'paid') return knownDays(project) >= 30;
  return !project.isUnread && (view !== 'drifted' || project.hasIssues);
}

export function comparisonTable(
  scope: PageScope,
  label: string,
  groups: readonly ComparedGroup[],
  { sort, showsAll }: ComparisonView,
): SafeHtml {
  const { today } = scope.data;
  const rows = groups.map((group) => {
    const row = compareRow(group.items, today);
    const age = row.oldest?.knownSince
      ? Math.round((Date.parse(today) - Date.parse(row.oldest.knownSince)) / 864e5)
      : -1;
    const keys: Record<string, number> = {
      ...row,
      oldest: age,
      trend: (group.trend.at(-1) ?? 0) - (group.trend[0] ?? 0),
    };
    return { ...group, ...row, age, keys };
  });
  const [column, direction] = [sort.replace(/^-/, ''), sort.startsWith('-') ? -1 : 1];
  const { compare } = new Intl.Collator('en', { numeric: true });
  rows.sort(
    (a, b) =>
      direction * (column === 'name' ? compare(a.name, b.name) : (a.keys[column] ?? 0) - (b.keys[column] ?? 0)) ||
      b.open - a.open,
  );

  const { shown, rest } = abridge(rows, showsAll ? rows.length : COMPARED_ROWS);
  const body = shown.map((row) => {
    const counts = (Object.keys(COMPARED) as (keyof typeof COMPARED)[]).map((view) => {
      if (row[view] > 0)
        return html`<td><a class="count ${view}" href="${filterUrl(scope, { ...row.filter, view })}">${figure(row[view])}</a></td>`;
      const isKnown = row.projects.every((project) => isCountKnown(view, project));
      return isKnown ? html`<td class="muted">0</td>` : html`<td class="muted" title="Not known">–</td>`;
    });
    const { oldest } = row;
    const age =
      oldest &&
      html`<a href="${itemUrl(scope, oldest)}" title="${nameOf(oldest)}">${!oldest.addedOn && '≥ '}${countOf(row.age, 'day')}</a>`;
    return html`<tr><th scope="row">${row.heading}</th>${counts}<td>${age}</td><td>${sparkline(row.trend, TREND_DAYS + 1)}</td></tr>`;
  });
  const headings = Object.entries({ name: label, ...COMPARED, oldest: 'Oldest', trend: 'Trend' }).map(
    ([name, heading]) => {
      const order = name === column && html` aria-sort="${direction < 0 ? 'descending' : 'ascending'}"`;
      return html`<th scope="col"${order}><button type="button" data-sort="${name}">${heading}</button></th>`;
    },
  );
  return html`<div class="scroll tall"><table class="compare"><thead><tr>${headings}</tr></thead><tbody>${body}</tbody></table>
    ${rest > 0 && html`<button type="button" class="all scripted">Show all ${figure(rows.length)}</button>`}</div>
    <p class="caption">Added and paid are for the last 30 days, the trend for ${TREND_DAYS}. A dash means not known.${rest > 0 && ` These are the first ${COMPARED_ROWS} of ${figure(rows.length)}.`}</p>`;
}

export function projectTable(scope: PageScope, view: ComparisonView): SafeHtml {
  const items = new Map(byProject(scope.items, scope.projects));
  const groups = scope.projects.map((project): ComparedGroup => {
    const { name, isUnread } = project;
    const warning = isUnread && html` <span class="badge warning">not fully read</span>`;
    return {
      name,
      heading: html`<a href="#${new URLSearchParams({ project: name }).toString()}">${breakable(name)}</a>${warning}`,
      filter: { project: name },
      items: items.get(name) ?? [],
      projects: [project],
      trend: ageOf(project) === 0 ? [] : dailyCounts(project, knownDays(project)).map(([, open]) => open),
    };
  });
  return comparisonTable(scope, 'Project', groups, view);
}

/** An owner's trend is of the items that are theirs now, or were when they were closed. */
export function ownerTable(scope: PageScope, view: ComparisonView): SafeHtml {
  const byName = new Map(scope.projects.map((project) => [project.name, project]));
  const days = Array.from({ length: TREND_DAYS + 1 }, (_, index) => dayBefore(scope.data.today, TREND_DAYS - index));
  const groups = byOwner(scope.items).map(([owner, items]): ComparedGroup => {
    const projects = [...new Set(items.flatMap(({ project }) => byName.get(project) ?? []))];
    const span = Math.min(...projects.map(knownDays));
    const spans = items.flatMap(({ views, addedOn, knownSince, closedOn }) => {
      if (views.includes('open')) return { from: addedOn ?? '', until: '~' };
      return closedOn ? { from: addedOn ?? knownSince ?? '', until: closedOn } : [];
    });
    const trend = days
      .slice(TREND_DAYS - span)
      .map((day) => spans.reduce((open, { from, until }) => open + Number(from <= day && day < until), 0));
    const name = owner ?? NO_OWNER;
    const heading = html`<a href="${filterUrl(scope, { view: 'open', owner })}">${ownerName(name)}</a>`;
    return { name: name.replace(/^@/, ''), heading, filter: { owner }, items, trend, projects };
  });
  return comparisonTable(scope, 'Owner', groups, view);
}
