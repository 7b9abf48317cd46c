import { part, type Span, trimmed } from '../markdown/span.js';
import { NOT_A_DEADLINE, POSTPONED } from '../vocabulary/cues.js';
import { fold } from '../vocabulary/lexicon.js';
import { type Calendar, type FoundDate, findDate } from './dates.js';

/** `2027`, `end of 2026`, `2029–2030`: alone, or before a remark. */
const YEARS =
  /^(?:(?:by|in|before the|the)\s)?(?:(?:end of|late|EOY)[\s-]?)?(?:20\d\d\s?[-–/]\s?)?(20\d\d)(?:年[内底末]?)?(?=\s{0,4}$|\s[(—–]|\s-\s)/di;
const MONTH_ALONE = /^~?(?:(?:by|in|early|mid|late|end of)[\s-]){0,2}(\p{L}{3,10})\.?$/diu;
const BRACKET = /^\s{0,3}\(([^()]{3,40})\)/d;
const LONGEST = 300;

const groupOf = (span: Span, match: RegExpExecArray): Span => part(span, ...(match.indices?.[1] ?? [0, 0]));

/** The last day of a year that is all that the text says. */
export function yearIn(span: Span): FoundDate | null {
  const match = YEARS.exec(span.text);
  return match && { at: groupOf(span, match), day: `${match[1]}-12-31`, problem: null, isPeriod: true, hasYear: true };
}

/** The last day of a month whose name is all that the text says, in the year of the calendar's anchor. */
function monthIn(span: Span, calendar: Calendar): FoundDate | null {
  const match = MONTH_ALONE.exec(span.text);
  if (!match || !calendar.anchor || !calendar.months.has(fold(match[1] ?? ''))) return null;
  const at = groupOf(span, match);
  const first = findDate({ ...at, text: `${at.text} 1` }, calendar)?.day;
  const month = first && findDate({ ...at, text: first.slice(0, 7) }, calendar);
  return month ? { ...month, at, hasYear: false } : null;
}

/** In `Q4 (November)` and `Q1 2026 (by 15 Feb)`, the bracket says it more exactly. */
export function narrowed(period: FoundDate, span: Span, calendar: Calendar): FoundDate {
  const after = part(span, period.at.end - span.start);
  const bracket = period.isPeriod && period.day ? BRACKET.exec(after.text) : null;
  if (!bracket || !period.day || !/[QH]/i.test(period.at.text)) return period;
  const inside = groupOf(after, bracket);
  const within = { ...calendar, anchor: `${period.day.slice(0, 4)}-01-01` };
  const inner = monthIn(inside, within) ?? findDate(inside, within);
  const isBare = inner && /^(?:by )?$/i.test(inside.text.slice(0, inner.at.start - inside.start));
  const months = (day: string) => Number(day.slice(0, 4)) * 12 + Number(day.slice(5, 7));
  const isInside = inner?.day && inner.day <= period.day && months(period.day) - months(inner.day) < 3;
  return isBare && isInside ? { ...inner, isPeriod: true, hasYear: period.hasYear } : period;
}

/** Whether the words before a date make it a start or a record. */
export const isNoDeadline = ({ at }: FoundDate, span: Span): boolean =>
  NOT_A_DEADLINE.test(span.text.slice(0, at.start - span.start));

/** The date in a value that is known to be a target. There a year or a month's name is enough. */
export function findTarget(value: Span, calendar: Calendar): FoundDate | null {
  const span = trimmed(part(value, 0, LONGEST));
  const date = findDate(span, calendar);
  if (!date) return yearIn(span) ?? monthIn(span, calendar);
  const rest = part(span, date.at.end - span.start);
  if (isNoDeadline(date, span)) return findDate(rest, calendar) && findTarget(rest, calendar);
  return (POSTPONED.test(rest.text) && findDate(rest, calendar)) || narrowed(date, span, calendar);
}
