import { posix } from 'node:path';
import { groupBy } from '../../model/group.js';
import { isFinished } from '../../model/item.js';
import type { FileSet } from '../../model/source.js';
import type { ReadItem } from '../items/build.js';
import { linksIn, plain } from '../markdown/inline.js';
import { type Reading, readFile } from '../pipeline.js';
import { dropItems } from './companions.js';
import { LIST_NAME } from './file-item.js';
import { cluesOf, isIndex } from './path.js';

/** A row or bullet that stands for a plan in another file. */
export interface PlanLink {
  read: ReadItem;
  index: Reading;
  /** From the same root as the index's own path. */
  path: string;
  /** The row has no title but the file's name or an ID. */
  isUntitled: boolean;
}

const PLAN_COLUMN = /^(?:plan|spec|design|file|doc|document|page|details?|link)$/i;
const RELATIVE_FILE = /^(?![a-z][a-z\d+.-]*:|\/)[^#?]+\.(?:md|markdown|mdx)$/i;
const RELATIVE_TARGET = /(?<=\]\()(?![a-z][a-z\d+.-]*:|[/<])[^\s()]+/gi;
const OPENING_FIELD = /^(?:goal|objective|summary|description|problem|why)$/i;
/** A plan is read under this path, so that its own name gives it no title, and does not make it a README. */
const NAMELESS = '-.md';
const LONGEST_OPENING = 1500;

function decoded(url: string): string {
  try {
    return decodeURIComponent(url);
  } catch {
    return url;
  }
}

function linkOf(read: ReadItem, index: Reading): PlanLink[] {
  const { item, main } = read;
  if (main.shape === 'headings') return [];
  const isPlan = ({ url }: { url: string }) => RELATIVE_FILE.test(url);
  const { at, titleAt } = main.headline;
  const inTitle = linksIn(at).find((link) => isPlan(link) && link.start <= titleAt.start && link.end >= titleAt.end);
  const cells = main.fields.filter(({ role, name }) => role === 'id' || role === 'number' || PLAN_COLUMN.test(name));
  const inCell = cells
    .flatMap(({ value }) => linksIn(value).filter((link) => link.start <= value.start + 2))
    .find(isPlan);
  const link = inTitle ?? inCell;
  if (!link) return [];
  const path = posix.join(posix.dirname(item.path), decoded(link.url));
  const label = plain(link.label);
  const isUntitled = item.title === item.id || (link === inTitle && (path.includes(label) || /\.mdx?$/.test(label)));
  const { words } = cluesOf(path);
  const isList = isIndex(path)
    ? posix.dirname(path) === posix.dirname(item.path)
    : LIST_NAME.test(words) && words.split(' ').length < 3;
  return path === item.path || isList ? [] : [{ read, index, path, isUntitled }];
}

/** A file that several rows of one index link to is the plan of none. */
const linksOf = (index: Reading): PlanLink[] =>
  [
    ...groupBy(
      index.items.flatMap((read) => linkOf(read, index)),
      ({ path }) => path,
    ).values(),
  ].flatMap((links) => (links.length === 1 ? links : []));

/** Finds the rows that link to plans. A plan that is also a document gives no items, since its row stands for it. */
export function linkPlans(readings: readonly Reading[]): PlanLink[] {
  const byPath = new Map(readings.map((reading) => [reading.document.path, reading]));
  const indexes = readings.map((reading) => ({ reading, links: linksOf(reading) }));
  // Where two documents link to each other, the one with more links is the index.
  return indexes
    .sort((a, b) => b.links.length - a.links.length)
    .flatMap(({ reading, links }) => {
      const present = new Set(reading.items);
      const live = links.filter(({ read }) => present.has(read));
      const yielding = new Set<ReadItem>();
      for (const { read, path } of live) {
        const plan = byPath.get(path);
        if (plan) dropItems(plan, `a row of ${reading.document.path} links to it, and that row is the item`);
        // A plan that had its issue first stays the item.
        const hasIssue = plan?.items.some(({ main }) => main.group.make === 'file');
        if (hasIssue && !reading.context?.options.keep?.(read.item.title)) yielding.add(read);
      }
      if (yielding.size > 0) {
        reading.items = reading.items.filter((read) => !yielding.has(read));
        reading.document.items = reading.items.map(({ item }) => item);
        reading.document.skipReason = 'its rows link to files that are items';
      }
      return live.filter(({ read }) => !yielding.has(read));
    });
}

/** The plan's goal or summary, or else its first paragraph and the list that this leads into. */
function openingOf({ item, main }: ReadItem): string {
  const stated = main.kept.find(({ name }) => OPENING_FIELD.test(name));
  const paragraphs = item.body
    .replace(/^(```|~~~)[^]*?^\1|^#{1,6} .*$/gm, '')
    .split(/\n\s*\n/)
    .map((each) => each.trim());
  const at = paragraphs.findIndex((each) => /^[^>|<]/.test(each));
  const [first = '', next = ''] = at < 0 ? [] : paragraphs.slice(at);
  const text = (stated && item.fields[stated.name]) || (first.endsWith(':') ? `${first}\n\n${next}`.trim() : first);
  return text.length > LONGEST_OPENING ? `${text.slice(0, LONGEST_OPENING).replace(/\s+\S*$/, '')}…` : text;
}

/** Gives the row its plan's heading, opening and criteria. Says why not, if the plan cannot be read. */
function fill({ read: { item }, index, path, isUntitled }: PlanLink, bytes: Uint8Array): string | null {
  const { fields } = index.context?.options ?? {};
  const { document, items, context } = readFile(
    { path: NAMELESS, bytes },
    { shape: 'file', ...(fields && { fields }) },
  );
  if (!document.readable) return document.diagnostics[0]?.message ?? 'it is damaged';
  if (context?.page.text.trim() === '') return 'it is empty';
  // An ignore comment keeps the plan's text out of the issue.
  const plan = document.isItem && items[0];
  if (!plan) return null;
  const fromIndex = (target: string) =>
    posix.relative(
      posix.dirname(item.path),
      target.startsWith('#') ? path + target : posix.join(posix.dirname(path), target),
    );
  const moved = (markdown: string) => markdown.replace(RELATIVE_TARGET, fromIndex);
  item.asWritten = { title: item.title, body: item.body, exitCriteria: item.exitCriteria };
  if (isUntitled && plan.item.title !== NAMELESS) item.title = plan.item.title;
  item.body = [moved(openingOf(plan)), item.body].filter(Boolean).join('\n\n');
  if (item.exitCriteria.length === 0) item.exitCriteria = plan.item.exitCriteria.map(moved);
  return null;
}

/** A row whose plan is missing or unreadable is marked, so that its issue keeps the text that it has. */
export function fillFromPlans(links: readonly PlanLink[], plans: FileSet): void {
  const bytes = new Map(plans.files.map((file) => [file.path, file.bytes]));
  const reasons = new Map(plans.unreadable.map(({ path, reason }) => [path, reason]));
  // An index without any of its plans is a copy, and its links are not broken.
  const withPlans = new Set(links.flatMap(({ index, path }) => (bytes.has(path) ? index : [])));
  for (const link of links) {
    const { read, index, path } = link;
    const found = bytes.get(path);
    const reason = found ? fill(link, found) : reasons.get(path);
    if (reason === null) continue;
    read.item.isPartial = true;
    if (isFinished(read.item.status) || (reason === undefined && !withPlans.has(index))) continue;
    const cause = reason === undefined ? 'is not in the repository' : `cannot be read (${reason.replace(/\.$/, '')})`;
    const message = `The plan ${path} ${cause}. Until that is mended, this item's issue keeps its title and text.`;
    index.document.diagnostics.push({ line: read.item.line, message });
  }
}
