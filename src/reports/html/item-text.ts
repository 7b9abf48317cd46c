import type { Nodes } from 'mdast';
import remarkGfm from 'remark-gfm';
import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { type HtmlContent, html, link, SafeHtml, serialize } from './browser/markup.js';

const parser = unified().use(remarkParse).use(remarkGfm).freeze();

/** Parsing costs far more than this test, and most text has no Markdown in it. */
const HAS_MARKDOWN = /[\\`*_[<&~|]|:\/\/|www\.|^\s*(?:[-+>#=]|\d+[.)])|^ {4}|^\t/m;
/** Remark takes seconds over thousands of marks in one paragraph, and runs out of stack on very deep nesting. */
const isTooCostly = (text: string): boolean =>
  /^(?:[ \t]*(?:[>*+-]|\d+[.)])){40}/m.test(text) ||
  text.split(/\n\s*\n|\n(?=\s*(?:[-*+|]|\d+[.)]) )/).some((block) => (block.match(/[*_[\]~]/g)?.length ?? 0) > 1000);

const TAGS: Partial<Record<Nodes['type'], string>> = {
  paragraph: 'p',
  heading: 'h3',
  blockquote: 'blockquote',
  emphasis: 'em',
  strong: 'strong',
  delete: 'del',
  tableRow: 'tr',
  tableCell: 'td',
};

const lines = (text: string): HtmlContent =>
  text.split('\n').map((line, index) => html`${index > 0 && html`<br>`}${line}`);

/** Only the tags written here reach the page. Raw HTML stays text, and an image is a link, so nothing is loaded. */
function render(node: Nodes, base: string | null): HtmlContent {
  const inner =
    'children' in node ? node.children.map((child) => render(child, base)) : 'value' in node ? node.value : '';
  const resolve = (url: string) => (URL.canParse(url, base ?? undefined) ? new URL(url, base ?? undefined).href : null);
  switch (node.type) {
    case 'link':
      return link(inner, resolve(node.url));
    case 'image':
      return link(node.alt || 'Image', resolve(node.url));
    case 'imageReference':
      return node.alt;
    case 'definition':
      return html`<p>${link(node.label ?? node.url, resolve(node.url))}</p>`;
    case 'footnoteReference':
    case 'footnoteDefinition':
      return html`<sup>${node.label}</sup>${inner}`;
    case 'html':
      return lines(node.value.replace(/<!--[\s\S]*?(?:-->|$)/g, ''));
    case 'inlineCode':
      return html`<code>${inner}</code>`;
    case 'code':
      return html`<pre>${lines(node.value.replaceAll('\t', '    '))}</pre>`;
    case 'break':
      return html`<br>`;
    case 'thematicBreak':
      return html`<hr>`;
    case 'list':
      return node.ordered ? html`<ol start="${node.start ?? 1}">${inner}</ol>` : html`<ul>${inner}</ul>`;
    case 'listItem':
      return html`<li${typeof node.checked === 'boolean' && html` class="${node.checked ? 'ticked' : 'unticked'}"`}>${inner}</li>`;
    case 'table':
      return html`<table>${inner}</table>`;
    default: {
      const tag = TAGS[node.type];
      return tag ? html`<${new SafeHtml(tag)}>${inner}</${new SafeHtml(tag)}>` : inner;
    }
  }
}

/** An item's Markdown as HTML, in full. Relative links are resolved against `base`, its document's address. */
export function renderItemText(markdown: string, base: string | null): string {
  const text = markdown.trim();
  if (!HAS_MARKDOWN.test(text))
    return serialize(text.includes('\n') ? text.split(/\n\s*\n/).map((each) => html`<p>${each}</p>`) : text);
  return serialize(isTooCostly(text) ? html`<pre>${lines(text)}</pre>` : render(parser.parse(text), base));
}
