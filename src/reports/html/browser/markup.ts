import { clean } from '../../wording.js';

/** Text that is HTML already. Whatever else goes into a template is escaped. */
export class SafeHtml {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

export type HtmlContent = SafeHtml | string | number | false | null | undefined | readonly HtmlContent[];

export function serialize(content: HtmlContent): string {
  if (content instanceof SafeHtml) return content.text;
  if (content === null || content === undefined || content === false) return '';
  if (typeof content === 'object') return content.map(serialize).join('');
  return clean(String(content)).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

export function html(template: TemplateStringsArray, ...values: HtmlContent[]): SafeHtml {
  return new SafeHtml(template.reduce((text, piece, index) => text + serialize(values[index - 1]) + piece));
}

/** An address may come from a document, so only the web's are followed. */
export const link = (content: HtmlContent, url: string | null | undefined): SafeHtml =>
  url && /^https?:\/\//.test(url) ? html`<a href="${url}">${content}</a>` : html`${content}`;

export const emptyNote = (text: string): SafeHtml => html`<p class="empty">${text}</p>`;
