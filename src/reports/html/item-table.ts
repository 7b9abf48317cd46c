import { abridge } from '../../model/group.js';
import { PRIORITIES, STATUSES } from '../../model/item.js';
import { figure } from '../../model/words.js';
import { byUrgency, type Entry } from '../debt/entries.js';
import { NO_OWNER, STATUS_NAMES } from '../debt/phrases.js';
import { addsToTargets, type DebtReport } from '../debt/report.js';
import { VIEW_NAMES, VIEWS, viewsOf } from '../debt/views.js';
import { clean } from '../wording.js';
import { dueBadge, itemLink, itemName, priorityBadge } from './badges.js';
import { NONE, ownerValue } from './filters.js';
import { type Content, html, link, type Markup } from './markup.js';

/** Laying out thousands of rows takes seconds, so the rest are hidden until asked for. */
const PAGE_SIZE = 100;
/** In percent of the table's width. The item's column takes the rest, and so keeps still when an item is opened. */
const SHARE_OF_COLUMN = 11;
const BODY_CHARACTERS = 1200;
const RELATED_SHOWN = 10;

interface Column {
  name: string;
  heading: string;
  /** Empty for an item with no value, which sorts last either way. */
  sortKey(entry: Entry): string;
  cell(entry: Entry): Content;
}

function excerpt(body: string): string[] {
  if (body.trim() === '') return [];
  const cut = `${body.slice(0, BODY_CHARACTERS).replace(/[\ud800-\udbff]$/, '')}…`;
  return (body.length > BODY_CHARACTERS ? cut : body).split('\n').filter((line) => line.trim() !== '');
}

function related(entries: readonly Entry[]): Content[] {
  const { shown, rest } = abridge(entries, RELATED_SHOWN);
  return [...shown.map(itemLink), rest > 0 && `and ${figure(rest)} more`];
}

function factsOf({ item, closedOn, findings, waitsFor, holdsUp }: Entry): Markup[] {
  const facts: [string, Content[]][] = [
    ['Section', [item.section.join(' › ')]],
    ['Text', excerpt(item.body)],
    ['Milestone', [item.milestone]],
    ['Exit criteria', item.exitCriteria],
    ['Revisit when', [item.revisitWhen ?? item.revisitOn]],
    ['Snoozed until', [item.snoozedUntil]],
    ['Closed', [closedOn]],
    ...Object.entries(item.fields).map(([name, text]): [string, Content[]] => [name, excerpt(text)]),
    ['Waits for', related(waitsFor)],
    ['Holds up', related(holdsUp)],
    ['Findings', findings.filter(addsToTargets).map(({ message }) => message)],
  ];
  return facts.flatMap(([name, values]) => {
    const lines = values.filter(Boolean).map((value) => html`<dd>${value}</dd> `);
    return lines.length > 0 ? html`<dt>${name}</dt> ${lines}` : [];
  });
}

function titleCell(entry: Entry): Markup {
  const facts = factsOf(entry);
  if (facts.length === 0) return html`<span class="bare">${itemName(entry)}</span>`;
  return html`<details><summary>${itemName(entry)}</summary> <dl>${facts}</dl></details>`;
}

const COLUMNS: Column[] = [
  {
    name: 'priority',
    heading: 'Priority',
    sortKey: ({ item }) => item.priority ?? '',
    cell: ({ item }) => priorityBadge(item.priority),
  },
  { name: 'item', heading: 'Item', sortKey: ({ item }) => `${item.id ?? ''} ${item.title}`.trim(), cell: titleCell },
  {
    name: 'status',
    heading: 'Status',
    sortKey: ({ item }) => String(STATUSES.indexOf(item.status)),
    cell: ({ item }) => html`<span class="status ${item.status}">${STATUS_NAMES[item.status]}</span>`,
  },
  {
    name: 'owner',
    heading: 'Owner',
    sortKey: ({ owners }) => owners[0]?.replace(/^@/, '') ?? '',
    cell: ({ owners }) => owners.join(', '),
  },
  {
    name: 'target',
    heading: 'Target',
    sortKey: ({ target }) => target ?? '',
    cell: (entry) => entry.target && html`<time>${entry.target}</time> ${dueBadge(entry)}`,
  },
  { name: 'project', heading: 'Project', sortKey: ({ project }) => project, cell: ({ project }) => project },
  {
    name: 'document',
    heading: 'Document',
    sortKey: ({ item }) => `${item.path}:${item.line}`,
    cell: ({ item, url }) => link(`${item.path}:${item.line}`, url),
  },
  {
    name: 'issue',
    heading: 'Issue',
    sortKey: ({ item }) => item.issue?.ref ?? '',
    cell: ({ item }) => item.issue && link(item.issue.ref, item.issue.url),
  },
];

type Choice = readonly [value: string, label: string];

const itself = (name: string): Choice => [name, name];

const select = (name: string, label: string, choices: readonly Choice[]): Markup =>
  html`<label>${label} <select name="${name}">
    ${choices.map(([value, text]) => html`<option value="${value}">${text}</option>`)}
  </select></label>`;

function filterForm({ entries, counts, projects }: DebtReport): Markup {
  const any: Choice = ['', 'Any'];
  const owners = [...new Set(entries.flatMap((entry) => entry.owners))].sort((a, b) => a.localeCompare(b, 'en'));
  const views = VIEW_NAMES.map((view): Choice => [view, `${VIEWS[view].label} (${figure(counts[view])})`]);
  const ownerChoices = [null, ...owners].map((owner): Choice => [ownerValue(owner), owner ?? NO_OWNER]);
  const sections = [...new Set(entries.map(({ section }) => section))];
  return html`<form id="filters" class="scripted" role="search">
    <label class="wide">Search <input name="q" type="search" placeholder="Press / to search" autocomplete="off"></label>
    ${select('view', 'Show', views)}
    ${select('priority', 'Priority', [any, ...PRIORITIES.map(itself), [NONE, 'No priority']])}
    ${select('owner', 'Owner', [any, ...ownerChoices])}
    ${select('section', 'Section', [any, ...sections.map(itself)])}
    ${projects.length > 1 && select('project', 'Project', [any, ...projects.map(({ name }) => itself(name))])}
    <input name="sort" type="hidden">
    <button id="clear" type="button">Clear</button>
  </form>`;
}

function rowOf(entry: Entry, columns: readonly Column[], { today }: DebtReport, isShown: boolean): Markup {
  const facets = {
    view: viewsOf(entry, today),
    priority: [entry.item.priority ?? NONE],
    owner: (entry.owners.length > 0 ? entry.owners : [null]).map(ownerValue),
    section: [clean(entry.section)],
    project: [entry.project],
  };
  const cells = columns.map((column) => html`<td data-key="${column.sortKey(entry)}">${column.cell(entry)}</td> `);
  return html`<tr data-facets="${JSON.stringify(facets)}"${!isShown && html` hidden`}>${cells}</tr>\n`;
}

/** Whole without the script, which only hides and orders the rows. A column that no item fills is left out. */
export function itemTable(report: DebtReport): Markup {
  const { entries, projects } = report;
  const columns = COLUMNS.filter((column) =>
    column.name === 'project' ? projects.length > 1 : entries.some((entry) => column.sortKey(entry) !== ''),
  );
  const headings = columns.map(
    ({ name, heading }) => html`<th scope="col" data-column="${name}"><button type="button">${heading}</button></th>`,
  );
  const rows = entries
    .toSorted(byUrgency)
    .map((entry, index) => rowOf(entry, columns, report, entry.isOpen && index < PAGE_SIZE));
  return html`${filterForm(report)}
    <p id="count" class="caption" role="status"></p>
    <div class="sideways" style="--item-width:${100 - SHARE_OF_COLUMN * (columns.length - 1)}%"><table id="table" aria-labelledby="items" data-page-size="${PAGE_SIZE}">
      <thead><tr>${headings}</tr></thead>
      <tbody>${rows}</tbody>
    </table></div>
    <button id="more" type="button" hidden>Show more</button>`;
}
