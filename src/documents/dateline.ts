import type { Day } from '../model/day.js';
import { type Calendar, findDate } from './fields/dates.js';
import { bare } from './markdown/inline.js';
import type { Page } from './markdown/page.js';
import { type Range, spanAt } from './markdown/span.js';
import type { Vocabulary } from './vocabulary/vocabulary.js';

/** The document's own dates. */
export interface Dateline {
  updatedOn: Day | null;
  reviewOn: Day | null;
  /** The first full day near its top, which says what year it was written in. */
  writtenOn: Day | null;
}

const EDGE_LINES = { head: 40, foot: 12 };
const LABELLED = /([\p{L}][\p{L}\p{M} _'’-]{0,40})\s{0,4}[:：]([^|·:：]{0,60})/gu;

/** Reads the front matter, and the lines at the top and the bottom that are part of no item. */
export function readDateline(
  page: Page,
  matter: [string, string][],
  calendar: Calendar,
  { fields }: Vocabulary,
  items: readonly Range[] = [],
): Dateline {
  const all = Array.from({ length: Math.min(page.lineCount, EDGE_LINES.head + EDGE_LINES.foot) }, (_, at) => at + 1);
  const numbers = all.map((line) => (line > EDGE_LINES.head ? page.lineCount - all.length + line : line));
  const [head, foot] = [page.startOf(EDGE_LINES.head + 1), page.startOf(page.lineCount - EDGE_LINES.foot)];
  const near = items.filter(({ start, end }) => start < head || end > foot);
  const isOwn = (line: number) =>
    !near.some(({ start, end }) => start < page.startOf(line + 1) && page.startOf(line) < end);
  const lines = numbers.filter(isOwn).map((line) => bare(spanAt(0, page.line(line).text.slice(0, 400))).text);
  const pairs = [
    ...matter,
    ...lines.flatMap((line) =>
      [...(/\d/.test(line) ? line : '').matchAll(LABELLED)].map(([, name = '', value = '']): [string, string] => [
        name,
        value,
      ]),
    ),
  ];
  const dateIn = (text: string) => findDate(spanAt(0, text), { ...calendar, anchor: null });
  const dayOf = (role: string) =>
    pairs.flatMap(([name, value]) => (fields.exactly(name) === role ? (dateIn(value)?.day ?? []) : []))[0] ?? null;
  const updatedOn = dayOf('updated');
  const dated = () =>
    dateIn(lines.find((line) => /20\d\d/.test(line) && dateIn(line)?.day) ?? '')?.day ??
    /\b20\d\d-[01]\d-[0-3]\d\b/.exec(page.text)?.[0];
  const year = /\b20\d\d\b/.exec(lines.find((line) => line.startsWith('# ')) ?? '')?.[0];
  return { updatedOn, reviewOn: dayOf('review'), writtenOn: (year && `${year}-01-01`) ?? updatedOn ?? dated() ?? null };
}
