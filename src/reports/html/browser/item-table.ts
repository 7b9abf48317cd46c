import { abridge } from '../../../model/group.js';
import { nameOf } from '../../../model/item.js';
import { figure } from '../../../model/words.js';
import { dueOf, STATUS_NAMES } from '../../debt/phrases.js';
import { placeOf } from '../../wording.js';
import { type PageData, type PageFinding, type PageItem, type PageScope, placeUrl } from './data.js';
import { filterUrl, sortKeyOf } from './filters.js';
import { type HtmlContent, html, link, SafeHtml, serialize } from './markup.js';

/** Laying out thousands of rows takes seconds, so the rest wait until they are asked for. */
export const PAGE_SIZE = 50;

/** Each column's heading and width. */
export const ITEM_COLUMNS = {
  priority: ['Priority', '68px'],
  item: ['Item', 'minmax(0,4fr)'],
  status: ['Status', '78px'],
  owner: ['Owner', 'minmax(124px,1.2fr)'],
  target: ['Target', '98px'],
  project: ['Project', 'minmax(0,1fr)'],
  document: ['Document', 'minmax(0,1.7fr)'],
  issue: ['Issue', '72px'],
};
export type ItemColumn = keyof typeof ITEM_COLUMNS;

/** A column that no item fills is left out. */
export const columnsOf = ({ items, projects }: PageData): ItemColumn[] =>
  (Object.keys(ITEM_COLUMNS) as ItemColumn[]).filter((column) =>
    column === 'project' ? projects.length > 1 : items.some((item) => sortKeyOf(item, column) !== ''),
  );

export const priorityBadge = (priority: string | null): HtmlContent =>
  priority && html`<span class="badge ${priority}">${priority}</span>`;

export const dueBadge = (item: PageItem): HtmlContent =>
  item.daysLeft !== null && html`<span class="${item.daysLeft < 0 ? 'late' : 'muted'}">${dueOf(item)}</span>`;

export const itemName = ({ id, title }: PageItem): SafeHtml =>
  html`${id && html`<span class="id">${id}</span> `}<bdi>${title}</bdi>`;

export const itemUrl = (scope: PageScope, { anchor }: PageItem): string =>
  filterUrl(scope, { view: 'ever', item: anchor });

export const itemLink = (scope: PageScope, item: PageItem): SafeHtml =>
  html`<a href="${itemUrl(scope, item)}">${itemName(item)}</a>`;

/** A long path or name may break after a slash, before it breaks anywhere. */
export const breakable = (text: string): HtmlContent => new SafeHtml(serialize(text).replaceAll('/', '/<wbr>'));

/** A long path is cut to its file's name. */
export const shortPath = (path: string): string => (path.length > 28 ? path.replace(/^.*\//, '…/') : path);

export const ownerName = (owner: string): SafeHtml => html`<bdi class="name">${breakable(owner)}</bdi>`;

export function messageOf({ items }: PageData, { item, isNamed, message }: PageFinding): string {
  const named = isNamed && items[item ?? -1];
  return named ? `"${nameOf(named)}" ${message}` : message;
}

export function itemLinks(scope: PageScope, positions: readonly number[], most: number): HtmlContent[] {
  const { shown, rest } = abridge(
    positions.flatMap((at) => scope.data.items[at] ?? []),
    most,
  );
  return [...shown.map((item) => itemLink(scope, item)), ...(rest > 0 ? [`and ${figure(rest)} more`] : [])];
}

export function itemDetails(scope: PageScope, item: PageItem): SafeHtml {
  const facts: [string, HtmlContent[]][] = [
    ...item.facts.map(([label, value]): [string, HtmlContent[]] => [label, [new SafeHtml(value)]]),
    ['Document', [breakable(placeOf(item))]],
    ['Added', item.addedOn ? [item.addedOn] : []],
    ['Closed', item.closedOn ? [item.closedOn] : []],
    ['Waits for', itemLinks(scope, item.waitsFor, 10)],
    ['Holds up', itemLinks(scope, item.holdsUp, 10)],
    [
      'Findings',
      item.findings.flatMap((at) => scope.data.findings[at] ?? []).map((each) => messageOf(scope.data, each)),
    ],
  ];
  const rows = facts.flatMap(([label, values]) =>
    values.length > 0 ? html`<dt>${label}</dt> ${values.map((value) => html`<dd dir="auto">${value}</dd> `)}` : [],
  );

  return html`<td class="details">${item.text && html`<div class="text" dir="auto">${new SafeHtml(item.text)}</div>`}<dl>${rows}</dl></td>`;
}

/** Both values of each disagreement, and a link to each side. */
export function driftNote({ data }: PageScope, item: PageItem): HtmlContent {
  if (!item.views.includes('drifted')) return null;
  const facts = item.findings
    .flatMap((at) => data.findings[at] ?? [])
    .filter(({ rule }) => rule === 'drift' || rule === 'conflict')
    .map(({ message, isNamed }) => `${isNamed ? 'It ' : ''}${message.replace(/ To accept that, .*/, '')} `);
  const links = [
    link(placeOf(item), placeUrl(data, item)),
    item.issueRef && html` · ${link(item.issueRef, item.issueUrl)}`,
  ];
  return html`<td class="drift"><span class="badge warning">Drift</span> ${facts}${links}</td>`;
}

/** Without `hasDetails`, the page's script adds them when the row is opened. */
export function itemRow(
  scope: PageScope,
  item: PageItem,
  columns: readonly ItemColumn[],
  { isHidden = false, isOpened = false, hasDetails = false } = {},
): SafeHtml {
  const details = (hasDetails || isOpened) && itemDetails(scope, item);
  const cells: Record<ItemColumn, HtmlContent> = {
    priority: priorityBadge(item.priority),
    item: html`<details${isOpened && html` open`}><summary>${itemName(item)}</summary></details>`,
    status: html`<span class="status ${item.status}">${STATUS_NAMES[item.status]}</span>`,
    owner: item.owners.map(
      (owner, index) => html`${index > 0 && ' '}${ownerName(index < item.owners.length - 1 ? `${owner},` : owner)}`,
    ),
    target: item.target && html`<time>${item.target}</time> ${dueBadge(item)}`,
    project: breakable(item.project),
    document: link(breakable(placeOf({ ...item, path: shortPath(item.path) })), placeUrl(scope.data, item)),
    issue: item.issueRef && link(item.issueRef, item.issueUrl),
  };
  const shown = columns.map((column) => html`<td class="${column}">${cells[column]}</td> `);
  return html`<tr${isHidden && html` hidden`}>${shown}${driftNote(scope, item)}${details}</tr>\n`;
}
