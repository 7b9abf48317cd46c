import { indentOf, type Page, widthOf } from './page.js';
import { part, rangeAt, type Span } from './span.js';

/** Lines that open or close a container. `title` is what a reader of the rendered page sees of them. */
const MARKERS = [
  // MkDocs admonitions, details and tabs
  /^(?:!!!|\?\?\?\+?) ?[a-z][\w -]{0,60}(?:"(?<title>.*)")?$/di,
  /^===[!+]{0,2} "(?<title>.*)"$/d,
  // Docusaurus, VitePress, MyST and Pandoc; PyMdown blocks
  /^:{3,20} ?(?:\{[^{}]*\}|[\w-]+)?(?:[ [](?<title>[^\]]*)\]?)?$/d,
  /^\/{3,20}(?: [\w-]+(?: \| (?<title>.*))?)?$/d,
  // MDX components and imports
  /^<[A-Z][a-z][\w.]*\s(?:[^<>]*\s)?(?:label|title|summary)="(?<title>[^"]*)"[^<>]*>$/d,
  /^(?:<\/?[A-Z][a-z][\w.]*(?:\s[^<>]*)?\/?>\s*)+$|^<[A-Z][a-z][\w.]*$/,
  /^import .* from ['"].*$/,
  // Hugo shortcodes; Liquid, GitBook and Markdoc tags; Logseq blocks
  /^\{%.*\b(?:label|title)="(?<title>[^"]*)".*%\}$/d,
  /^(?:\{\{[<%].*[>%]\}\}|\{%.*%\}|#\+(?:BEGIN|END)_(?:NOTE|TIP|IMPORTANT|CAUTION|WARNING|PINNED))$/,
];
const MAY_BE_MARKER = /^[ \t]*(?:!!!|\?\?\?|===|:::|\/\/\/|<|import |\{[{%]|#\+)/;
const HTML_CONTAINER = /^<(?:details|div)\b/i;
const LONGEST_MARKER = 400;

/** A line as remark should see it: without the indent that its containers ask for. */
export interface UnwrappedLine {
  text: string;
  /** How many characters shorter that has made it. */
  removed: number;
  /** Set on a line that opens or closes a container. */
  marker?: { title: Span | null };
}

function markerIn(content: Span): UnwrappedLine['marker'] {
  for (const pattern of MARKERS) {
    const match = pattern.exec(content.text);
    if (!match) continue;
    const [from = 0, to = 0] = match.indices?.groups?.title ?? [];
    return { title: to > from ? part(content, from, to) : null };
  }
  return undefined;
}

/** How many containers the line opens, less those that it closes. MkDocs' end with their indent, and do not count. */
export function containerDepthChange(line: string): number {
  const content = line.trim();
  if (/^(?::{3,}|\/{3,})/.test(content)) return /^[:/]+$/.test(content) ? -1 : 1;
  if (!content.startsWith('<')) return 0;
  const tags = content.match(/<\/?(?:details|div|[A-Z][a-z][\w.]*)\b[^<>]{0,400}(?<!\/)>/g) ?? [];
  return tags.reduce((depth, tag) => depth + (tag.startsWith('</') ? -1 : 1), 0);
}

/** The lines from `first` on. Markdown would take the indented content of an admonition, a tab or a component for code. */
export function unwrapContainers(page: Page, first: number): UnwrappedLine[] {
  /** For each open container: how far its content is indented, and how much of that is to be taken off. */
  const open: { indent: number; excess: number }[] = [];
  let markerIndent: number | null = null;
  return Array.from({ length: page.lineCount - first + 1 }, (_, at) => {
    const line = page.line(first + at);
    const mayBeMarker = line.text.length < LONGEST_MARKER && MAY_BE_MARKER.test(line.text);
    if (line.text === '' || (open.length === 0 && markerIndent === null && !mayBeMarker))
      return { text: line.text, removed: 0 };

    const margin = indentOf(line.text);
    const [indent, content] = [widthOf(margin), part(line, margin.length)];
    while ((open.at(-1)?.indent ?? 0) > indent) open.pop();
    if (markerIndent !== null && indent > markerIndent)
      open.push({ indent, excess: (open.at(-1)?.excess ?? 0) + indent - markerIndent });

    const isMarkup = mayBeMarker && !rangeAt(page.fences, content.start);
    const marker = isMarkup ? markerIn(content) : undefined;
    const isClosing = /^(?:<\/|[:/]+$)/.test(content.text);
    markerIndent = isMarkup && !isClosing && (marker || HTML_CONTAINER.test(content.text)) ? indent : null;
    const text = ' '.repeat(indent - (open.at(-1)?.excess ?? 0)) + content.text;
    return { text, removed: line.text.length - text.length, ...(marker && { marker }) };
  });
}
