import { isDay } from '../../../model/day.js';
import { PRIORITIES, type Priority, STATUSES, type Status } from '../../../model/item.js';
import { oneLine } from '../../../model/words.js';

export const MOST_OPTIONS = 50;

/** How one field's values in the documents map to what a board shows. */
export interface ValueMapping {
  /** What a card shows for a document's value; null for one that the field cannot hold. */
  toBoard(value: string): string | null;
  /** Null for a column that says nothing of the status. */
  fromBoard(shown: string): string | null;
  /** The options that a new field starts with. */
  options: readonly string[];
}

/** Ignores case, emoji and punctuation: `🏗 In progress`, `Won't do`, `P1 - High`. */
const plain = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '') || name;

/** The likeliest name comes first, and is the one that we would add. */
const STATUS_NAMES: Record<Status, readonly [string, ...string[]]> = {
  open: ['Todo', 'Backlog', 'Open', 'Not started', 'New', 'Ready', 'Planned', 'Up next', 'Triage', 'Inbox', 'Icebox'],
  in_progress: ['In Progress', 'Doing', 'Started', 'Active', 'WIP', 'In development'],
  blocked: ['Blocked', 'On hold', 'Waiting', 'Paused'],
  done: ['Done', 'Completed', 'Complete', 'Closed', 'Finished', 'Resolved', 'Fixed', 'Shipped', 'Released'],
  dropped: ['Dropped', "Won't do", "Won't fix", 'Not planned', 'Cancelled', 'Canceled', 'Rejected'],
};

const PRIORITY_NAMES: Record<Priority, readonly string[]> = {
  P0: ['Urgent', 'Critical', 'Highest', 'Blocker'],
  P1: ['High'],
  P2: ['Medium', 'Normal'],
  P3: ['Low'],
  P4: ['Lowest', 'Trivial'],
};

/** A status with no column uses the column of another, so that we add as few columns as possible. */
const FALLBACKS: Partial<Record<Status, Status>> = { in_progress: 'open', blocked: 'open', dropped: 'done' };

const firstAmong = (options: readonly string[], names: readonly string[]): string | undefined =>
  names.map((name) => options.find((option) => plain(option) === plain(name))).find(Boolean);

/** A configured name as the board spells it. */
const boardSpelling = (options: readonly string[], name: string | undefined): string | undefined =>
  name && (options.find((option) => option === name) ?? firstAmong(options, [name]) ?? name);

/** `options` is null when the field is yet to be made, or takes any text. */
export function statusMapping(
  options: readonly string[] | null,
  configured: Partial<Record<Status, string>>,
): ValueMapping {
  const offered = options ?? STATUSES.map((status) => configured[status] ?? STATUS_NAMES[status][0]);
  const taken = Object.values(configured).map((name) => boardSpelling(offered, name));
  const free = offered.filter((option) => !taken.includes(option));
  const meanings = new Map<string, Status>();
  const mean = (name: string | undefined, status: Status) => {
    if (name !== undefined && !meanings.has(plain(name))) meanings.set(plain(name), status);
  };
  for (const status of STATUSES) mean(configured[status], status);
  for (const status of STATUSES) for (const name of STATUS_NAMES[status]) mean(name, status);

  const found = (status: Status) =>
    boardSpelling(offered, configured[status]) ?? firstAmong(free, STATUS_NAMES[status]);
  // Whatever it is called, work starts in the first column.
  const start = found('open') ?? offered.slice(0, 1).find((option) => !meanings.has(plain(option)));
  mean(start, 'open');
  function nameOf(status: Status): string {
    const fallback = FALLBACKS[status];
    return (status === 'open' ? start : found(status)) ?? (fallback ? nameOf(fallback) : STATUS_NAMES[status][0]);
  }
  const names = new Map<string, string>(STATUSES.map((status) => [status, nameOf(status)]));
  return {
    toBoard: (value) => names.get(value) ?? null,
    fromBoard: (shown) => meanings.get(plain(shown)) ?? null,
    options: [...new Set(names.values())],
  };
}

export function priorityMapping(
  options: readonly string[] | null,
  configured: Partial<Record<Priority, string>>,
): ValueMapping {
  const offered = options ?? [];
  const taken = Object.values(configured).map((name) => boardSpelling(offered, name));
  const free = offered.filter((option) => !taken.includes(option));
  const nameOf = (priority: Priority) =>
    boardSpelling(offered, configured[priority]) ??
    free.find((option) => new RegExp(`\\b${priority}\\b`, 'i').test(option)) ??
    firstAmong(free, PRIORITY_NAMES[priority]) ??
    priority;
  const names = new Map<string, string>(PRIORITIES.map((priority) => [priority, nameOf(priority)]));
  const meanings = new Map([...names].reverse().map(([priority, name]) => [name.toLowerCase(), priority]));
  return {
    toBoard: (value) => names.get(value) ?? null,
    fromBoard: (shown) => meanings.get(shown.toLowerCase()) ?? shown,
    options: [...new Set(names.values())],
  };
}

/** Values that differ only in letter case share the option that was met first. */
function selectSpelling(options: readonly string[]): ValueMapping['toBoard'] {
  const known = new Map(options.map((option) => [option.toLowerCase(), option]));
  return (value) => {
    const name = oneLine(value, 100);
    if (name === null) return null;
    if (!known.has(name.toLowerCase()) && known.size < MOST_OPTIONS) known.set(name.toLowerCase(), name);
    return known.get(name.toLowerCase()) ?? null;
  };
}

/** A board renders no Markdown, and `**L**` and `L` are one option. */
const withoutMarks = (value: string): string => value.replace(/(\*\*|`)(\S(?:.{0,1000}?\S)??)\1/g, '$2');

export type FieldType = 'TEXT' | 'NUMBER' | 'DATE' | 'SINGLE_SELECT';

/** A field that shows the document's own words, as far as its type allows. */
export function literalMapping(type: FieldType, options: readonly string[] | null): ValueMapping {
  const spellings: Record<FieldType, ValueMapping['toBoard']> = {
    // The limit is 1,024, perhaps in bytes.
    TEXT: (value) => oneLine(value, Buffer.byteLength(value) > value.length ? 340 : 1024),
    NUMBER: (value) => (/^[+-]?\d{1,9}(\.\d{1,6})?$/.test(value.trim()) ? String(Number(value)) : null),
    DATE: (value) => (isDay(value.trim()) ? value.trim() : null),
    SINGLE_SELECT: selectSpelling(options ?? []),
  };
  return { toBoard: (value) => spellings[type](withoutMarks(value)), fromBoard: (shown) => shown, options: [] };
}

/** For a field that cannot gain options. A value with none is left empty, but P4 shares the option of P3. */
export function limitedTo(options: readonly string[], mapping: ValueMapping): ValueMapping {
  const optionFor = (value: string) => options.find((option) => option === mapping.toBoard(value)) ?? null;
  return {
    toBoard: (value) => optionFor(value) ?? (value === 'P4' ? optionFor('P3') : null),
    fromBoard: (shown) => mapping.fromBoard(shown),
    options: [],
  };
}
