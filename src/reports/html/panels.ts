import { abridge, groupBy } from '../../model/group.js';
import { countOf, figure } from '../../model/words.js';
import type { Entry } from '../debt/entries.js';
import { NO_OWNER, NO_PRIORITY } from '../debt/phrases.js';
import type { DebtReport, OpenTally, OwnerTally, PlacedFinding } from '../debt/report.js';
import { HEADLINES, VIEWS } from '../debt/views.js';
import { placeOf } from '../wording.js';
import { dueBadge, itemLink, priorityBadge } from './badges.js';
import { filterUrl } from './filters.js';
import { type Content, html, link, type Markup } from './markup.js';

/** A panel shows what deserves a look. The table has everything. */
const SHOWN = { bars: 30, upcoming: 30, blockers: 30, waiting: 4, findings: 50 };

const empty = (text: string): Markup => html`<p class="empty">${text}</p>`;

const andMore = (rest: number, where = ''): Content =>
  rest > 0 && html`<li class="muted">and ${figure(rest)} more${where}</li>`;

export function headlines({ counts }: DebtReport): Markup {
  const tiles = HEADLINES.map(
    (view) => html`<a class="tile ${counts[view] > 0 ? view : 'zero'}" href="${filterUrl({ view })}">
      <b>${figure(counts[view])}</b> <span>${VIEWS[view].label}</span>
    </a>`,
  );
  return html`<nav class="tiles" aria-label="Headline counts">${tiles}</nav>`;
}

function bars<Key>(
  tallies: readonly OpenTally<Key>[],
  describe: (key: Key) => { label: Content; url: string },
): Markup {
  const [first] = tallies.toSorted((a, b) => b.open - a.open);
  if (!first) return empty('Nothing is open.');
  const width = (count: number) => `width:${((100 * count) / first.open).toFixed(1)}%`;
  const { shown, rest } = abridge(tallies, SHOWN.bars);
  const rows = shown.map(({ key, open, overdue }) => {
    const { label, url } = describe(key);
    return html`<li><a href="${url}">
      <span>${label}</span>
      <span class="bar"><i class="overdue" style="${width(overdue)}"></i><i style="${width(open - overdue)}"></i></span>
      <b>${figure(open)}</b> <span class="late">${overdue > 0 && `(${figure(overdue)} late)`}</span>
    </a></li>`;
  });
  return html`<ul class="bars scroll">${rows}${andMore(rest)}</ul>`;
}

export const priorityBars = ({ openByPriority }: DebtReport): Markup =>
  bars(openByPriority, (priority) => ({
    label: priorityBadge(priority) ?? NO_PRIORITY,
    url: filterUrl({ view: 'open', priority }),
  }));

export const sectionBars = ({ openBySection }: DebtReport): Markup =>
  bars(openBySection, (section) => ({ label: section, url: filterUrl({ view: 'open', section }) }));

export function overdueGrid({ overdueByOwner: { priorities, owners } }: DebtReport): Markup {
  if (owners.length === 0) return empty('Nothing is overdue.');
  const most = Math.max(...owners.map(({ counts }) => Math.max(...counts)));
  const row = ({ owner, counts, total }: OwnerTally) => {
    const name = owner ?? NO_OWNER;
    const cells = priorities.map((priority, index) => {
      const count = counts[index] ?? 0;
      if (count === 0) return html`<td></td>`;
      const url = filterUrl({ view: 'overdue', owner, priority });
      const label = `${figure(count)} overdue: ${name}, ${priority ?? 'no priority'}`;
      const heat = (count / most).toFixed(2);
      return html`<td><a href="${url}" aria-label="${label}" style="--heat:${heat}">${figure(count)}</a></td>`;
    });
    return html`<tr>
      <th scope="row"><a href="${filterUrl({ view: 'overdue', owner })}">${name}</a></th>
      ${cells}<td><b>${figure(total)}</b></td>
    </tr>`;
  };
  const headings = ['Owner', ...priorities.map((priority) => priority ?? NO_PRIORITY), 'Total'];
  return html`<div class="scroll"><table class="heat">
    <thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
    <tbody>${owners.map(row)}</tbody>
  </table></div>`;
}

export function upcomingList({ upcoming }: DebtReport): Markup {
  if (upcoming.length === 0) return empty('No open item has a target ahead.');
  const { shown, rest } = abridge(upcoming, SHOWN.upcoming);
  const line = (entry: Entry) => html`<li>
    <time>${entry.target}</time> <span>${itemLink(entry)} ${priorityBadge(entry.item.priority)}</span> ${dueBadge(entry)}
  </li>`;
  return html`<ul class="rows dated scroll">${shown.map(line)}${andMore(rest, ' in the table')}</ul>`;
}

export function blockerList({ blockers }: DebtReport): Markup {
  if (blockers.length === 0) return empty('No open item waits for another.');
  const line = (blocker: Entry) => {
    const { shown, rest } = abridge(blocker.holdsUp, SHOWN.waiting);
    return html`<li>
      ${itemLink(blocker)} <span class="muted">${blocker.target && html`(${dueBadge(blocker)})`} holds up</span>
      <ul class="waiting">${shown.map((entry) => html`<li>${itemLink(entry)}</li>`)}${andMore(rest)}</ul>
    </li>`;
  };
  const { shown, rest } = abridge(blockers, SHOWN.blockers);
  return html`<ul class="rows scroll">${shown.map(line)}${andMore(rest, ' in the table')}</ul>`;
}

export function findingList({ findings, projects }: DebtReport): Markup {
  if (findings.length === 0) return empty('Nothing else was found.');
  const line = (finding: PlacedFinding) => html`<li>
    ${finding.message}
    <span class="muted">${projects.length > 1 && finding.project} ${link(placeOf(finding), finding.url)}</span>
  </li>`;
  const groups = [...groupBy(findings, ({ severity, rule }) => `${severity} ${rule}`).values()].map((group, index) => {
    const [{ severity, rule }] = group;
    const { shown, rest } = abridge(group, SHOWN.findings);
    return html`<li><details${index === 0 && html` open`}>
      <summary>
        ${rule} <span class="badge ${severity}">${countOf(group.length, severity === 'info' ? 'note' : severity)}</span>
      </summary>
      <ul class="notes">${shown.map(line)}${andMore(rest)}</ul>
    </details></li>`;
  });
  return html`<ul class="rows scroll">${groups}</ul>`;
}
