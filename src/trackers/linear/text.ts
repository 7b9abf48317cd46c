import { inertMarkdown } from './inert-markdown.js';

const TITLE_LENGTH = 255;
/** Of the 250,000 that Linear takes. The rest is room for escapes. */
const DESCRIPTION_LENGTH = 200_000;

export function cut(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

export const oneLine = (text: string, length = TITLE_LENGTH): string =>
  cut(text.replace(/[\s\p{Cc}]+/gu, ' ').trim(), length);

export function descriptionWriter(teamKeys: readonly string[]): (markdown: string) => string {
  const inert = inertMarkdown(teamKeys);
  // The cut comes first, since it may break a code span and expose what was in it.
  return (markdown) =>
    inert(cut(markdown.replace(/\r\n?/g, '\n').replaceAll('\0', '').trim(), DESCRIPTION_LENGTH)).trim();
}

/** A description without the links that Linear makes of bare addresses and file names, whenever it saves one. */
export function withoutAutolinks(description: string): string {
  return description.replace(
    /\[([^[\]\s]{1,2000})\]\(<?([^\s<>]{1,2000}?)>?\)/g,
    (link, text: string, target: string) => {
      const plain = text.replaceAll('\\', '');
      return [plain, `http://${plain}`, `mailto:${plain}`].includes(target) ? text : link;
    },
  );
}
