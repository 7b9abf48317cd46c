import { abridge, groupBy } from '../../../model/group.js';
import { countOf, figure } from '../../../model/words.js';
import { HEADLINES, NO_OWNER, NO_PRIORITY, VIEW_LABELS, type ViewName } from '../../debt/phrases.js';
import { inView, overdueByOwner, prioritiesIn } from '../../debt/tallies.js';
import { dayBefore } from '../../debt/trend.js';
import { placeOf } from '../../wording.js';
import { flowChart, trendChart } from './charts.js';
import { FIRST_VIEW, ownerTable, projectTable } from './comparison.js';
import { type PageItem, type PageScope, placeUrl } from './data.js';
import { filterUrl, type ItemFilter } from './filters.js';
import {
  breakable,
  dueBadge,
  itemLink,
  itemLinks,
  messageOf,
  ownerName,
  priorityBadge,
  shortPath,
} from './item-table.js';
import { emptyNote, type HtmlContent, html, link, type SafeHtml } from './markup.js';

/** A panel shows the first of its list. The table has everything. */
export const PANEL_ROWS = 12;

export const andMore = (rest: number): HtmlContent => rest > 0 && html`<li class="muted">and ${figure(rest)} more</li>`;

export const isUnread = ({ projects }: PageScope): boolean => projects.some((project) => project.isUnread);

/** That there is none cannot be said while a document is unread. */
export const noneNote = (scope: PageScope, text: string): SafeHtml =>
  emptyNote(isUnread(scope) ? 'Not known, since a document could not be read.' : text);

export function tiles(scope: PageScope): SafeHtml {
  const { counts } = scope;
  const shown = HEADLINES.filter((view) => view !== 'unsure' || counts.unsure > 0).map((view) => {
    const isUnknown = isUnread(scope) || (view === 'drifted' && !scope.projects.some(({ hasIssues }) => hasIssues));
    const count = counts[view] === 0 && isUnknown ? html`<span title="Not known">–</span>` : figure(counts[view]);
    return html`<a class="tile count ${counts[view] > 0 ? view : 'zero'}" href="${filterUrl(scope, { view })}"><b>${count}</b> <span>${VIEW_LABELS[view]}</span></a>`;
  });
  const held = scope.items.filter(({ status, views }) => status === 'unsure' && views.includes('unsure')).length;
  const where = held === counts.unsure ? 'are in no other count' : 'still count as open unless "unsure: ask" is set';
  return html`<nav class="tiles" aria-label="Headline counts">${shown}</nav>
    ${counts.unsure > 0 && html`<p class="caption">Unsure lines may be no items at all, and ${where}. Run "debtsync review" to settle them.</p>`}`;
}

/** Bars of items, with the overdue ones in red. Each number leads to its own items. */
export function bars(
  scope: PageScope,
  groups: readonly { label: HtmlContent; items: PageItem[]; filter: ItemFilter }[],
): SafeHtml {
  const most = Math.max(0, ...groups.map(({ items }) => items.length));
  if (most === 0) return noneNote(scope, 'Nothing is open.');
  const width = (count: number) => `width:${((100 * count) / most).toFixed(1)}%`;
  const { shown, rest } = abridge(groups, PANEL_ROWS);
  const rows = shown.map(({ label, items, filter }) => {
    const late = filter.view === 'open' ? inView(items, 'overdue').length : 0;
    const lateUrl = filterUrl(scope, { ...filter, view: 'overdue' });
    return html`<li><a class="count" href="${filterUrl(scope, filter)}">
      <span>${label}</span>
      <span class="bar"><i class="overdue" style="${width(late)}"></i><i class="${filter.view}" style="${width(items.length - late)}"></i></span>
      <b>${figure(items.length)}</b></a>
      ${late > 0 && html`<a class="count late" href="${lateUrl}">(<b>${figure(late)}</b> late)</a>`}
    </li>`;
  });
  return html`<ul class="bars scroll">${rows}${andMore(rest)}</ul>`;
}

export function priorityBars(scope: PageScope): SafeHtml {
  const open = inView(scope.items, 'open');
  return bars(
    scope,
    prioritiesIn(open).map((priority) => ({
      label: priorityBadge(priority) ?? NO_PRIORITY,
      items: open.filter((item) => item.priority === priority),
      filter: { view: 'open', priority },
    })),
  );
}

export function sectionBars(scope: PageScope): SafeHtml {
  const sections = [...groupBy(inView(scope.items, 'open'), ({ section }) => section)].sort(
    (a, b) => b[1].length - a[1].length,
  );
  return bars(
    scope,
    sections.map(([section, items]) => ({
      label: html`<span title="${section}">${breakable(section.replace(/^\S+/, shortPath))}</span>`,
      items,
      filter: { view: 'open', section },
    })),
  );
}

export const viewBars = (scope: PageScope, views: readonly ViewName[]): SafeHtml =>
  bars(
    scope,
    views
      .map((view) => ({
        label: VIEW_LABELS[view].replace(/^Open,? (.)/, (_, first: string) => first.toUpperCase()),
        items: inView(scope.items, view),
        filter: { view },
      }))
      .filter(({ filter, items }) => filter.view !== 'ageUnknown' || items.length > 0),
  );

export function targetsMet(scope: PageScope): SafeHtml {
  const { onTime, late, overdue } = scope.counts;
  const all = onTime + late + overdue;
  if (all === 0) return noneNote(scope, 'No target has been met or missed yet.');
  return html`<p class="share"><b>${Math.round((100 * onTime) / all)}%</b> <span class="muted">of finished or passed targets</span></p>
    ${viewBars(scope, ['onTime', 'late', 'overdue'])}`;
}

export function overdueGrid(scope: PageScope): SafeHtml {
  const { priorities, owners } = overdueByOwner(scope.items);
  if (owners.length === 0) return noneNote(scope, 'Nothing is overdue.');
  const most = Math.max(...owners.map(({ counts }) => Math.max(...counts)));
  const { shown, rest } = abridge(owners, PANEL_ROWS);
  const rows = shown.map(({ owner, counts, total }) => {
    const name = owner ?? NO_OWNER;
    const cells = priorities.map((priority, index) => {
      const count = counts[index] ?? 0;
      if (count === 0) return html`<td></td>`;
      const url = filterUrl(scope, { view: 'overdue', owner, priority });
      const label = `${figure(count)} overdue: ${name}, ${priority ?? 'no priority'}`;
      return html`<td><a class="count" href="${url}" aria-label="${label}" style="--heat:${(count / most).toFixed(2)}">${figure(count)}</a></td>`;
    });
    const all = html`<a class="count" href="${filterUrl(scope, { view: 'overdue', owner })}">${figure(total)}</a>`;
    return html`<tr><th scope="row">${ownerName(name)}</th>${cells}<td>${all}</td></tr>`;
  });
  const headings = ['Owner', ...priorities.map((priority) => priority ?? NO_PRIORITY), 'Total'];
  return html`<div class="scroll"><table class="heat">
    <thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
    <tbody>${rows}</tbody>
  </table><ul>${andMore(rest)}</ul></div>`;
}

export function upcomingList(scope: PageScope): SafeHtml {
  const upcoming = scope.items
    .filter(({ daysLeft }) => (daysLeft ?? -1) >= 0)
    .sort((a, b) => (a.daysLeft ?? 0) - (b.daysLeft ?? 0));
  if (upcoming.length === 0) return noneNote(scope, 'No open item has a target ahead.');
  const { shown, rest } = abridge(upcoming, PANEL_ROWS);
  const rows = shown.map(
    (item) => html`<li>
    <time>${dayBefore(scope.data.today, -(item.daysLeft ?? 0))}</time> <span>${itemLink(scope, item)} ${priorityBadge(item.priority)}</span> ${dueBadge(item)}
  </li>`,
  );
  return html`<ul class="rows dated scroll">${rows}${andMore(rest)}</ul>`;
}

export function blockerList(scope: PageScope): SafeHtml {
  const blockers = scope.items
    .filter(({ holdsUp }) => holdsUp.length > 0)
    .sort((a, b) => b.holdsUp.length - a.holdsUp.length);
  if (blockers.length === 0) return noneNote(scope, 'No open item waits for another.');
  const { shown, rest } = abridge(blockers, PANEL_ROWS);
  const rows = shown.map(
    (item) => html`<li>
    ${itemLink(scope, item)} <span class="muted">${item.daysLeft !== null && html`(${dueBadge(item)})`} holds up</span>
    <ul class="waiting">${itemLinks(scope, item.holdsUp, 4).map((each) => html`<li>${each}</li>`)}</ul>
  </li>`,
  );
  return html`<ul class="rows scroll">${rows}${andMore(rest)}</ul>`;
}

export function findingList(scope: PageScope): SafeHtml {
  const { data, project, projects } = scope;
  const findings = data.findings.filter((finding) => project === '' || finding.project === project);
  if (findings.length === 0) return emptyNote('Nothing else was found.');
  const groups = [...groupBy(findings, ({ rule }) => rule)].map(([rule, group], index) => {
    const [{ severity }] = group;
    const { shown, rest } = abridge(group, PANEL_ROWS);
    const items = new Set(group.flatMap(({ item }) => item ?? [])).size;
    const rows = shown.map(
      (finding) => html`<li>${messageOf(data, finding)}
      <span class="muted">${projects.length > 1 && finding.project} ${link(breakable(placeOf(finding)), placeUrl(data, finding))}</span></li>`,
    );
    return html`<li><details${index === 0 && html` open`}>
      <summary>${rule} <span class="badge ${severity}">${countOf(group.length, severity === 'info' ? 'note' : severity)}</span></summary>
      <ul class="notes">
        ${items > 0 && html`<li><a class="count" href="${filterUrl(scope, { view: 'all', rule })}">Show <b>${figure(items)}</b> in the table</a></li>`}
        ${rows}${andMore(rest)}
      </ul>
    </details></li>`;
  });
  return html`<ul class="rows scroll">${groups}</ul>`;
}

/** Everything above the table of items. */
export function overview(scope: PageScope): SafeHtml {
  const panel = (width: string, heading: string, content: SafeHtml) =>
    html`<section class="${width}"><h2>${heading}</h2>${content}</section>`;
  const compared = (id: string, heading: string, table: typeof ownerTable) =>
    html`<section><h2>${heading}</h2><div id="${id}">${table(scope, FIRST_VIEW)}</div></section>`;
  return html`<div>${tiles(scope)}</div>
    ${panel('two-thirds', 'Open debt over time', trendChart(scope))}
    ${panel('third', 'Open by priority', priorityBars(scope))}
    ${scope.projects.length > 1 && compared('by-project', 'By project', projectTable)}
    ${panel('third wide', 'Added and paid', flowChart(scope))}
    ${panel('third narrow', 'Age of open debt', viewBars(scope, ['ageMonth', 'ageQuarter', 'ageYear', 'ageOlder', 'ageUnknown']))}
    ${panel('third narrow', 'Targets met', targetsMet(scope))}
    ${scope.items.some(({ owners }) => owners.length > 0) && compared('by-owner', 'By owner', ownerTable)}
    ${panel('half', 'Overdue by owner and priority', overdueGrid(scope))}
    ${panel('half', 'Upcoming targets', upcomingList(scope))}
    ${panel('third', 'Open by section', sectionBars(scope))}
    ${panel('third', 'Dependencies', blockerList(scope))}
    ${panel('third', 'Other findings', findingList(scope))}`;
}
