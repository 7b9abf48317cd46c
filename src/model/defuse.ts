import { cut } from './words.js';

/** A zero-width space. Unlike a code span, it also survives being quoted in a reply by e-mail. */
export const BREAK = '\u200b';

/**
 * What starts a mention or a reference. GitHub looks for them after rendering, so a character reference counts as
 * its character. An `@` after a letter is part of an e-mail address.
 */
const SIGIL =
  /(?:(?<![a-z\d])@|&commat;|&#0*64;|&#x0*40;)(?=[a-z\d&<])|(?:(?<!&)#|&#(?!\d{1,7};)|&num;|&#0*35;|&#x0*23;|\bGH\\?-)(?=\d|&#|<!)/gi;

/** Text that mentions nobody and refers to no issue by number. `gap` is the invisible character that breaks each. */
export const defuseMentions = (text: string, gap = BREAK): string => text.replace(SIGIL, `$&${gap}`);

/** Markdown that shows one line of text as it is, and mentions nobody. */
export const literalMarkdown = (text: string, gap = BREAK): string =>
  defuseMentions(text, gap)
    // Once its `&` is escaped, a character reference shows as a `#` and a number.
    .replace(/&#(?=\d)/g, `$&${gap}`)
    .replace(/[\\`*_[\]<>|~&$]/g, '\\$&');

/** The same on one line of at most about `limit` characters, in which no address becomes a link or closes an issue. */
export function inertLine(text: string, limit: number): string {
  const unlinked = text.replace(/:(?=\/\/)|\bwww(?=\.)|\/(?=(?:issues|pulls?|discussions)\/)|!(?=\d)/gi, `$&${BREAK}`);
  return cut(literalMarkdown(unlinked.replace(/\s+/g, ' ')), limit + 1).replace(/\\+…$/, '…');
}
