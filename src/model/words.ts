/** `1,200`. */
export const figure = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

/** `1 day`, `1,200 days`. */
export const countOf = (count: number, noun: string, plural = `${noun}s`): string =>
  `${figure(count)} ${count === 1 ? noun : plural}`;

/** `a, b and c`; past `most` names, `a, b and 38 more`. */
export function listOf(names: readonly string[], most = 5): string {
  const shown = names.length > most ? [...names.slice(0, most), `${names.length - most} more`] : names;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown.join('');
}

/** At most `limit` UTF-16 units with the ellipsis, which is within a limit however it is counted. No character is halved. */
export function cut(text: string, limit: number, { keepSpace = false } = {}): string {
  if (text.length <= limit) return text;
  const kept = text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '');
  return `${keepSpace ? kept : kept.trimEnd()}…`;
}

/** Null for text that is only white space. */
export const oneLine = (text: string, limit: number): string | null =>
  cut(text.replace(/\s+/g, ' ').trim(), limit) || null;
