import { cut } from '../../model/words.js';
import { linearDefuser } from './defuse.js';

const TITLE_LENGTH = 255;
const DESCRIPTION_LIMIT = 250_000;
/** The rest is room for escapes. */
const DESCRIPTION_LENGTH = 200_000;

export const titleOf = (text: string, length = TITLE_LENGTH): string =>
  cut(text.replace(/[\s\p{Cc}]+/gu, ' ').trim(), length, { keepSpace: true });

export function descriptionWriter(teamKeys: readonly string[]): (markdown: string) => string {
  const defuse = linearDefuser(teamKeys);
  return (markdown) => {
    const source = markdown.replace(/\r\n?/g, '\n').replaceAll('\0', '').trim();
    // The cut comes first, since it may break a code span and expose what was in it.
    for (let length = DESCRIPTION_LENGTH; ; length >>= 1) {
      const text = defuse(cut(source, length, { keepSpace: true })).trim();
      if (text.length <= DESCRIPTION_LIMIT) return text;
    }
  };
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
