/** Each of these can open or close something, and remark may look at all the others of its paragraph to find out. */
const INLINE_MARK = /[*_~`[\]<@&\\|]/g;
/** The quote marks, bullets and indentation that start a line. */
const CONTAINERS = /^(?:[ \t>]|[-+*] |\d{1,9}[.)] )+/gm;
/** The end of an address is searched for from each mark of such a run. */
const LONG_PUNCTUATION = /[!"'),.:;?]{200}/;

/** 2,000 marks in one paragraph, or 200 in each of a hundred. */
const MOST_PAIRS = 4_000_000;
const MOST_LINES_AND_CONTAINERS = 3000;
const LONGEST_INDENT = 100;

const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);

/**
 * remark takes quadratic time on unmatched marks, deep nesting and thousands of blocks. Text that fails this test is
 * defused without parsing, which is linear and errs on the safe side: code is treated as text.
 */
export function isCheapToParse(markdown: string): boolean {
  const prefixes = markdown.match(CONTAINERS) ?? [];
  if (prefixes.some(({ length }) => length > LONGEST_INDENT) || LONG_PUNCTUATION.test(markdown)) return false;
  const containers = sum(prefixes.map((prefix) => prefix.match(/>|[^\s>]+/g)?.length ?? 0));
  if (containers + markdown.split('\n').length > MOST_LINES_AND_CONTAINERS) return false;
  return sum(markdown.split(/\n[ \t]*\n/).map((each) => (each.match(INLINE_MARK)?.length ?? 0) ** 2)) <= MOST_PAIRS;
}
