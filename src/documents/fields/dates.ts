import { addDays, type Day, daysBetween, isDay } from '../../model/day.js';
import { part, type Span } from '../markdown/span.js';
import { fold } from '../vocabulary/lexicon.js';

export interface Calendar {
  months: Map<string, number>;
  /** How to read 03/04/2026, if the options or the file's other dates say. */
  order: 'dmy' | 'mdy' | null;
  /** The day that gives a year to dates without one. */
  anchor: Day | null;
}

export interface FoundDate {
  at: Span;
  /** Null when there is a `problem`. */
  day: Day | null;
  problem: string | null;
  /** A month, quarter or half, rather than one day. */
  isPeriod: boolean;
  hasYear: boolean;
}

const YEAR = String.raw`(?<year>(?:19|20)\d\d)`;
const ANY_YEAR = String.raw`(?<year>(?:19|20)?\d\d)`;
const NAME = String.raw`(?<name>\p{L}{3,10})\.?`;
const DAY = String.raw`(?<day>\d{1,2})(?:st|nd|rd|th|er|º|\.)?`;
const GAP = String.raw`(?:\s{1,3}(?:of|de|del)\s|[\s,/.-]{1,4})`;
const PERIOD = '(?<unit>[QHT])(?<period>[1-4])';

/** Of two forms that start at the same place, the earlier counts. */
const FORMS = [
  String.raw`${YEAR}(?<by>[-/.‐‑–])\s?(?<month>\d{1,2})\k<by>\s?(?<day>\d{1,2})(?:T[\d:.]{2,12}Z?)?`,
  String.raw`(?:${YEAR}\s?[年년]\s?)?(?<month>\d{1,2})\s?[月월](?:\s?(?<day>\d{1,2})\s?[日일号])?`,
  String.raw`(?<first>\d{1,2})(?<by>[-/.])\s?(?<second>\d{1,2})\k<by>\s?${YEAR}`,
  String.raw`(?<first>\d{1,2})(?<by>/)(?<second>\d{1,2})/(?<year>\d\d)`,
  String.raw`(?<first>\d\d)(?<by>[-.])(?<second>\d\d)\k<by>(?<year>\d\d)`,
  String.raw`${YEAR}(?<month>[01]\d)(?<day>[0-3]\d)`,
  `${YEAR}${GAP}${NAME}${GAP}${DAY}`,
  `${DAY}${GAP}?${NAME}${GAP}?${YEAR}`,
  `${DAY}-${NAME}-${ANY_YEAR}`,
  `${NAME}${GAP}${DAY}${GAP}${YEAR}`,
  String.raw`${NAME}\s\d{1,2}\s?[-–]\s?${DAY}${GAP}${YEAR}`,
  String.raw`${NAME}\s{1,2}${DAY}\s[\d:]{5,8}(?:\s[A-Z]{3,4})?\s${YEAR}`,
  String.raw`${YEAR}-?W(?<week>\d\d)`,
  String.raw`${YEAR}[\s/年년-]{0,3}(?:[QH][1-3]\s?[-–/~]\s?)?${PERIOD}`,
  String.raw`(?<unit>Q)[1-3][-–/](?<period>[2-4])${GAP}${YEAR}`,
  String.raw`${PERIOD}(?:${GAP}?(?:FY\s?)?${YEAR}|\s?(?:['’/-]|FY)(?<short>[2-4]\d))`,
  String.raw`(?<period>[1-4])(?<unit>[QH])\s?${ANY_YEAR}`,
  String.raw`(?:${YEAR}\s?[年년]\s?)第?(?<period>[1-4一二三四])\s?(?:季度|四半期|분기)`,
  String.raw`${YEAR}\s?[年년]\s?(?<period>[上下상하])(?<unit>半年|半期|반기)`,
  String.raw`(?<period>[1-4]|first|second|third|fourth)(?:st|nd|rd|th|er?|º|\.)?\s(?<unit>quarter|half|trimestre|semestre|quartal|квартал)${GAP}${YEAR}`,
  `${NAME}${GAP}${YEAR}`,
  String.raw`${NAME}\s?['’](?<short>[2-4]\d)`,
  `${YEAR}${GAP}${NAME}`,
  String.raw`${YEAR}[-/](?<month>0[1-9]|1[0-2])`,
  String.raw`(?<month>0?[1-9]|1[0-2])[/.]${YEAR}`,
  `${DAY}${GAP}${NAME}`,
  String.raw`${NAME}\s${DAY}`,
  '(?<unit>Q)(?<period>[1-4])',
].map((form) => new RegExp(String.raw`${form}(?![a-z\d]|[./]\d)`, 'iuy'));

const WORD_START = /(?<![\p{sc=Latin}\p{sc=Cyrillic}\d]|\d[./])[\p{sc=Latin}\p{sc=Cyrillic}\d]+/gu;
const RANGE = /^\s{0,3}(?:[-–—~〜/→]|->|to|through|until)\s{0,3}$/i;
/** The first half of `May/June 2022`. */
const MONTH_BEFORE = /(\p{L}{3,10})\s?[-–~/]\s?$/u;
const LONGEST = 300;
export const MONTH_NAMES =
  'January February March April May June July August September October November December'.split(' ');

type DateParts = Partial<Record<string, string>>;

const HALF = /^(?:h|sem|半|반)/i;
const ORDINALS = ['1 first 一 上 상', '2 second 二 下 하', '3 third 三', '4 fourth 四'].map((each) => each.split(' '));

/** Zero for any other word. */
const ordinalOf = (word: string): number => ORDINALS.findIndex((words) => words.includes(word.toLowerCase())) + 1;

const dayOf = (year: number, month: number, day: number): Day =>
  `${year}-${String(month).padStart(2, '0')}-${String(day).padStart(2, '0')}`;

const lastOf = (year: number, month: number): Day =>
  dayOf(year, month, new Date(Date.UTC(year, month, 0)).getUTCDate());

function sundayOf(year: number, week: number): Day {
  const fourth = dayOf(year, 1, 4);
  return addDays(fourth, week * 7 - (new Date(fourth).getUTCDay() || 7));
}

/** The day, which may not exist, or the two that it could be. */
function daysOf(parts: DateParts, year: number, calendar: Calendar): Day[] {
  const { first, second, by, name, day, week, period, unit = 'Q' } = parts;
  if (week) return [sundayOf(year, Number(week))];
  if (period) return [lastOf(year, ordinalOf(period) * (HALF.test(unit) ? 6 : 3))];
  if (first && second) {
    const [a, b] = [Number(first), Number(second)];
    const [mdy, dmy] = [dayOf(year, a, b), dayOf(year, b, a)];
    const order = a > 12 || a === b ? 'dmy' : b > 12 ? 'mdy' : (calendar.order ?? (by === '.' ? 'dmy' : null));
    return order ? [{ mdy, dmy }[order]] : [mdy, dmy];
  }
  const month = name ? (calendar.months.get(fold(name)) ?? 0) : Number(parts.month);
  return [day ? dayOf(year, month, Number(day)) : lastOf(year, month)];
}

function resolve(at: Span, parts: DateParts, calendar: Calendar, yearBefore: string | undefined): FoundDate {
  const written = parts.year ?? parts.short ?? yearBefore;
  const found = { at, isPeriod: !parts.day && !parts.first, hasYear: written !== undefined };
  const problem = (text: string) => ({ ...found, day: null, problem: `"${at.text}" ${text}` });
  if (!written && !calendar.anchor)
    return problem('has no year, and the document has no date to take one from. Add the year.');
  const year = Number(written ?? calendar.anchor?.slice(0, 4)) + (written?.length === 2 ? 2000 : 0);
  let [day = '', other] = daysOf(parts, year, calendar);
  if (!isDay(day)) return problem('is not a real date. Write it as YYYY-MM-DD.');
  if (other) {
    const [a, b] = [day, other].map((each) => MONTH_NAMES[Number(each.slice(5, 7)) - 1]);
    return problem(`could be ${a} or ${b}. Write ${day} or ${other}, or set dateOrder.`);
  }
  // In a document of November, "February" is the coming one.
  if (!written && calendar.anchor && daysBetween(day, calendar.anchor) > 183)
    [day = ''] = daysOf(parts, year + 1, calendar);
  return isDay(day) ? { ...found, day, problem: null } : problem('is not a real date. Add the year.');
}

function formAt(text: string, index: number, { months }: Calendar): RegExpExecArray | null {
  for (const form of FORMS) {
    form.lastIndex = index;
    const match = form.exec(text);
    const { name, unit, period } = match?.groups ?? {};
    if (match && (!name || months.has(fold(name))) && !(HALF.test(unit ?? '') && ordinalOf(period ?? '') > 2))
      return match;
  }
  return null;
}

/** The first date in text without markup. A range gives its end. */
export function findDate(span: Span, calendar: Calendar): FoundDate | null {
  const text = span.text.slice(0, LONGEST);
  if (isDay(text.trim())) {
    const from = text.search(/\S/);
    return { at: part(span, from, from + 10), day: text.trim(), problem: null, isPeriod: false, hasYear: true };
  }
  if (!/\d/.test(text)) return null;
  let found = null as { from: number; to: number; parts: DateParts; yearBefore: string | undefined } | null;
  for (const { 0: word, index } of text.matchAll(WORD_START)) {
    if (found && index < found.to) continue;
    const match =
      /\d/.test(word) || ordinalOf(word) > 0 || calendar.months.has(fold(word)) ? formAt(text, index, calendar) : null;
    if (!match) continue;
    if (found && !RANGE.test(text.slice(found.to, index))) break;
    const [lead = '', month = ''] =
      (found ? null : MONTH_BEFORE.exec(text.slice(Math.max(0, index - 14), index))) ?? [];
    const from: number = found?.from ?? index - (calendar.months.has(fold(month)) ? lead.length : 0);
    const yearBefore: string | undefined = found?.parts.year;
    found = { from, to: index + match[0].length, parts: match.groups ?? {}, yearBefore };
  }
  return found && resolve(part(span, found.from, found.to), found.parts, calendar, found.yearBefore);
}

const NUMERIC =
  /(?<![\d./-])(\d{1,2})([-/.])(\d{1,2})\2(?:19|20)\d\d(?!\d)|(?<![\d/])(\d{1,2})\/(\d{1,2})\/\d\d(?![\d/])/g;

/** The order that the file's own dates prove, unless they prove both. */
export function orderIn(text: string): Calendar['order'] {
  const orders = new Set<Calendar['order']>();
  for (const match of text.matchAll(NUMERIC)) {
    const [a, b] = [Number(match[1] ?? match[4]), Number(match[3] ?? match[5])];
    if (Math.max(a, b) > 12 && Math.max(a, b) <= 31 && Math.min(a, b) <= 12) orders.add(a > b ? 'dmy' : 'mdy');
  }
  return orders.size === 1 ? ([...orders][0] ?? null) : null;
}
