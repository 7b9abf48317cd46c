import { clean } from '../wording.js';

/** Text that is HTML already. Whatever else goes into a template is escaped. */
export class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

const escapeText = (text: string): string => clean(text).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);

function serialize(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (content === null || content === undefined || content === false) return '';
  return typeof content === 'object' ? content.map(serialize).join('') : escapeText(String(content));
}

const compacted = new WeakMap<TemplateStringsArray, string[]>();

/** A template's own indentation is dropped, since a row's would be repeated thousands of times. */
function piecesOf(template: TemplateStringsArray): string[] {
  const pieces = compacted.get(template) ?? template.map((piece) => piece.replace(/\n\s*/g, '\n'));
  compacted.set(template, pieces);
  return pieces;
}

export function html(template: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(piecesOf(template).reduce((text, piece, index) => text + serialize(values[index - 1]) + piece));
}

/** An address may come from a document, so only the web's are followed. */
export const link = (content: Content, url: string | null | undefined): Markup =>
  url && /^https?:\/\//.test(url) ? html`<a href="${url}">${content}</a>` : html`${content}`;
