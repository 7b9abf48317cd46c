import type { Priority } from '../../../model/item.js';
import { STATUS_NAMES, type ViewName } from '../../debt/phrases.js';
import type { PageData, PageItem, PageScope } from './data.js';

/** Prefixed, so that no owner's name can mean "no owner". */
export const ownerValue = (owner: string | null): string => (owner === null ? 'none' : `:${owner}`);

export interface ItemFilter {
  view: ViewName;
  project?: string;
  owner?: string | null;
  priority?: Priority | null;
  section?: string;
  rule?: string;
  /** Months, as `2026-11`. */
  added?: string;
  paid?: string;
  item?: string;
}

/** The address at which the table shows exactly these items, within the project that is chosen. */
export function filterUrl({ project }: PageScope, { owner, priority, ...others }: ItemFilter): string {
  const query = new URLSearchParams({ ...(project && { project }), ...others });
  if (owner !== undefined) query.set('owner', ownerValue(owner));
  if (priority !== undefined) query.set('priority', priority ?? 'none');
  return `#${query.toString()}`;
}

/** The values under which each filter of the address finds an item. */
export function facetOf(
  name: string,
  { findings }: PageData,
): ((item: PageItem) => (string | undefined)[]) | undefined {
  return new Map<string, (item: PageItem) => (string | undefined)[]>([
    ['view', ({ views }) => views],
    ['project', ({ project }) => [project]],
    ['owner', ({ owners }) => (owners.length > 0 ? owners : [null]).map(ownerValue)],
    ['priority', ({ priority }) => [priority ?? 'none']],
    ['section', ({ section }) => [section]],
    ['rule', (item) => item.findings.map((at) => findings[at]?.rule)],
    ['added', ({ addedOn }) => [addedOn?.slice(0, 7)]],
    ['paid', ({ status, closedOn }) => [status === 'done' ? closedOn?.slice(0, 7) : undefined]],
    ['item', ({ anchor }) => [anchor]],
  ]).get(name);
}

export const foldText = (text: string): string => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();

/** All that the item says, and none of the labels that the page puts beside it. */
export function searchTextOf(item: PageItem, data: PageData): string {
  const written = [item.text, ...item.facts.map(([, value]) => value)]
    .join(' ')
    .replace(/<\/?(?:a|code|em|strong|del)\b[^>]*>/g, '')
    .replace(/<[^>]*>/g, ' ')
    .replace(/&#(\d+);/g, (_, code: string) => String.fromCharCode(Number(code)));
  const findings = item.findings.flatMap((at) => [data.findings[at]?.rule, data.findings[at]?.message]);
  const { id, title, owners, priority, target, path, issueRef, project, views } = item;
  const marks = views.filter((view) => view === 'drifted' || view === 'overdue');
  const values = [id, title, ...owners, priority, target, path, issueRef, data.projects.length > 1 ? project : ''];
  return foldText([...values, ...marks, written, ...findings].join(' '));
}

/** Empty for an item with no value, which sorts last either way. */
export function sortKeyOf(item: PageItem, column: string): string {
  const keys: Record<string, string | null | undefined> = {
    priority: item.priority,
    item: `${item.id ?? ''} ${item.title}`.trim(),
    status: String(Object.keys(STATUS_NAMES).indexOf(item.status)),
    owner: item.owners[0]?.replace(/^@/, ''),
    target: item.target,
    project: item.project,
    document: `${item.path}:${item.line}`,
    issue: item.issueRef,
  };
  return (Object.hasOwn(keys, column) && keys[column]) || '';
}

/** Returns a function from an address's filters to the items that pass them, in order. */
export function indexItems(data: PageData): (filters: URLSearchParams) => PageItem[] {
  const texts = new Map<PageItem, string>();
  const textOf = (item: PageItem) => texts.get(item) ?? texts.set(item, searchTextOf(item, data)).get(item) ?? '';
  // The text is prepared in slices once the page is up, so that neither opening it nor the first search waits.
  for (let at = 0; at < data.items.length; at += 500) setTimeout(() => data.items.slice(at, at + 500).map(textOf), 50);
  const { compare } = new Intl.Collator('en', { numeric: true, sensitivity: 'base' });
  const orders = new Map<string, PageItem[]>();
  const sortedBy = (sort: string) => {
    const direction = sort.startsWith('-') ? -1 : 1;
    const keyed = data.items.map((item) => ({ item, key: sortKeyOf(item, sort.replace(/^-/, '')) }));
    keyed.sort((a, b) => (a.key && b.key ? direction * compare(a.key, b.key) : Number(!a.key) - Number(!b.key)));
    return keyed.map(({ item }) => item);
  };

  return (filters) => {
    const sort = filters.get('sort') ?? '';
    let items = orders.get(sort) ?? (sort ? sortedBy(sort) : data.items);
    orders.set(sort, items);
    for (const [name, value] of filters) {
      const facet = facetOf(name, data);
      if (facet) items = items.filter((item) => facet(item).includes(value));
    }
    const words = foldText(filters.get('q') ?? '').match(/\S+/g) ?? [];
    return items.filter((item) => words.every((word) => textOf(item).includes(word)));
  };
}
