/** Offsets into the decoded file. Every step keeps them, so that an edit can splice exactly what was read. */
export interface Range {
  start: number;
  end: number;
}

export interface Span extends Range {
  text: string;
}

export const spanAt = (start: number, text: string): Span => ({ start, end: start + text.length, text });

/** `from` and `to` count from the span's own start. */
export const part = (span: Span, from: number, to?: number): Span =>
  spanAt(span.start + Math.min(from, span.text.length), span.text.slice(from, to));

/** A blank span shrinks to a point after its first space, which is where a value would be typed. */
export function trimmed(span: Span): Span {
  const text = span.text.trim();
  return spanAt(span.start + (text ? span.text.indexOf(text) : Math.min(1, span.text.length)), text);
}

export const contains = (outer: Range, inner: Range): boolean => outer.start <= inner.start && inner.end <= outer.end;

/** The span's text with each of the ranges turned to spaces. */
export function blanked(span: Span, ranges: readonly Range[]): Span {
  if (ranges.length === 0) return span;
  let [text, done] = ['', 0];
  for (const { start, end } of ranges.toSorted((a, b) => a.start - b.start)) {
    const [from, to] = [Math.max(done, start - span.start), Math.min(span.text.length, end - span.start)];
    if (from >= to) continue;
    text += span.text.slice(done, from) + ' '.repeat(to - from);
    done = to;
  }
  return spanAt(span.start, text + span.text.slice(done));
}

/** The pieces between the matches of a global pattern. */
export function splitSpan(span: Span, separator: RegExp): Span[] {
  const pieces: Span[] = [];
  let from = 0;
  for (const match of span.text.matchAll(separator)) {
    pieces.push(part(span, from, match.index));
    from = match.index + match[0].length;
  }
  return [...pieces, part(span, from)];
}

/** The range that holds the offset, among ranges that are in order and do not overlap. */
export function rangeAt<Each extends Range>(ranges: readonly Each[], offset: number): Each | undefined {
  let [low, high] = [0, ranges.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((ranges[middle]?.end ?? 0) <= offset) low = middle + 1;
    else high = middle;
  }
  const range = ranges[low];
  return range && range.start <= offset ? range : undefined;
}
