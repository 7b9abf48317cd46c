import type { Context } from '../context.js';
import { isMark, tokenize } from '../vocabulary/lexicon.js';

/** `TBD`, `—`, `None (yet)`, `[ ]`: text that stands for no value. */
export function isPlaceholder(text: string, { vocabulary }: Context): boolean {
  const tokens = tokenize(text, 200);
  if (tokens.length === 0) return true;
  const words = tokens.filter((token) => !isMark(token));
  const match = vocabulary.placeholders.at(words);
  return (
    match !== null &&
    (match.length === words.length ||
      /^tb[dac]$/.test(words[0]?.word ?? '') ||
      /^\s{0,3}[(—–,.;]|^\s-\s/.test(text.slice(match.end)))
  );
}

const NOTHING_HERE =
  /^(?:no|none|nothing)\b.{0,60}\b(?:yet|currently|open|so far|at (?:this|the) (?:time|moment)|identified|recorded|known)$|^no (?:\w+ ){0,2}(?:items|issues|entries|debt|bugs|tasks)$|^none \w+$/i;
const BLANK_TO_FILL =
  /^(?:\[[^\]]{1,80}\]|<[^>]{1,80}>|\{{1,2}[^}]{1,80}\}{1,2}|(?:(?:short|brief|item|debt|issue|task) )?(?:title|description|name)(?: here)?|totals?)$|^\[?[A-Z]{1,8}-(?:X{2,}|N{3,}|#{2,})/i;

/** A title that only holds an item's place: `None yet`, `[Short title]`, `TD-XXX`. */
export function isPlaceholderTitle(title: string, context: Context): boolean {
  const text = title.replace(/^\((.*)\)$/, '$1').replace(/[.!]$/, '');
  const isLegend =
    context.vocabulary.statuses.exactly(text) !== undefined &&
    !/^(?:review|draft|triage|planning|backlog|verified)$/i.test(text);
  return isLegend || isPlaceholder(text, context) || NOTHING_HERE.test(text) || BLANK_TO_FILL.test(text);
}
