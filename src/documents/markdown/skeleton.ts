const CONTAINERS = /^(?:[ \t]{0,300}(?:>|(?:[-*+]|\d{1,9}[.)])(?=[ \t]))){0,70}[ \t]*/;
/** Rules, underlines, fences, HTML and empty bullets, where every character may count. */
const SIGNIFICANT = /^(?:[-*_=+\s]*$|\d{1,9}[.)]$|```|~~~|<)/;
const HTML_END = /-->|\?>|\]\]>|<\/(?:pre|script|style|textarea)>|>/gi;
const LONGEST = 400;

/**
 * The line with its prose cut to one letter. Markdown's blocks depend only on how lines begin, so remark finds the
 * same blocks in the skeleton, in a fraction of the time, and items that look alike have the very same skeleton.
 */
export function skeletonOf(line: string): string {
  const margin = CONTAINERS.exec(line)?.[0] ?? '';
  const content = line.slice(margin.length);
  const ends = () => (content.includes('>') ? [...new Set(content.match(HTML_END))].join('') : '');
  if (SIGNIFICANT.test(content)) return content.length > LONGEST ? margin + content.slice(0, LONGEST) + ends() : line;
  return `${margin}${/^#{1,6} /.exec(`${content.slice(0, 7).replace('\t', ' ')} `)?.[0] ?? ''}x${ends()}`;
}
