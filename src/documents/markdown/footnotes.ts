/** `[^a-z]` is a regular expression. */
export const FOOTNOTE_MARK = /\[(\^(?![^\]]{0,100}(?:a-z|A-Z|0-9))[\p{L}\p{N}_-]{1,100})\]/gu;

/**
 * An item's body, followed by the footnotes that its `source` cites. A footnote is shown only where something cites it,
 * so one whose mark stayed behind, in the title or a date, becomes a plain paragraph.
 */
export function withFootnotes(body: string, source: string, definitions: ReadonlyMap<string, string>): string {
  if (definitions.size === 0) return body;
  const labels = new Set(Array.from(source.matchAll(FOOTNOTE_MARK), ([, label = '']) => label));
  const notes = [...labels].flatMap((label) => {
    const text = definitions.get(label.toLowerCase());
    if (!text) return [];
    return body.includes(`[${label}]`) ? `[${label}]: ${text.replace(/\n(?!\n)/g, '\n    ')}` : text;
  });
  return [body, ...notes].filter(Boolean).join('\n\n');
}
