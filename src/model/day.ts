/** A calendar day as `YYYY-MM-DD`. It has no zone, and sorts as text. */
export type Day = string;

export const DAY_MS = 86_400_000;

const midnight = (day: Day): number => Date.parse(`${day}T00:00:00Z`);

export function isDay(text: string): boolean {
  if (!/^\d{4}-\d{2}-\d{2}$/.test(text)) return false;
  // Date.parse rolls 30 February over into March, so the day must survive a round trip.
  return !Number.isNaN(midnight(text)) && addDays(text, 0) === text;
}

export function addDays(day: Day, count: number): Day {
  return new Date(midnight(day) + count * DAY_MS).toISOString().slice(0, 10);
}

/** A day that the later month lacks becomes its last. */
export function addMonths(day: Day, count: number): Day {
  const date = new Date(midnight(day));
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth() + count];
  const time = Math.min(Date.UTC(year, month, date.getUTCDate()), Date.UTC(year, month + 1, 0));
  return new Date(time).toISOString().slice(0, 10);
}

/** Positive when `to` is the later day. */
export function daysBetween(from: Day, to: Day): number {
  return Math.round((midnight(to) - midnight(from)) / DAY_MS);
}

/** By zone. Making one costs far more than using it. */
const formats = new Map<string, Intl.DateTimeFormat>();

export function dayIn(timeZone: string, epochMs: number): Day {
  const format =
    formats.get(timeZone) ??
    new Intl.DateTimeFormat('en', { timeZone, year: 'numeric', month: '2-digit', day: '2-digit' });
  formats.set(timeZone, format);
  const parts = Object.fromEntries(format.formatToParts(epochMs).map(({ type, value }) => [type, value]));
  return `${parts.year}-${parts.month}-${parts.day}`;
}
