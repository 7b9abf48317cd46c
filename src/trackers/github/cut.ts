/** At most `limit` UTF-16 units, which is within the limit however GitHub counts, and never half a character. */
export const cut = (text: string, limit: number): string =>
  text.length <= limit
    ? text
    : `${text
        .slice(0, limit - 1)
        .replace(/[\ud800-\udbff]$/, '')
        .trimEnd()}…`;

export const oneLine = (text: string, limit: number): string | null =>
  cut(text.replace(/\s+/g, ' ').trim(), limit) || null;
