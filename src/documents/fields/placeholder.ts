import type { Context } from '../context.js';
import { BLANK_TO_FILL, NOTHING_HERE } from '../vocabulary/cues.js';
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

/** A title that only holds an item's place: `None yet`, `[Short title]`, `TD-XXX`. */
export function isPlaceholderTitle(title: string, context: Context): boolean {
  const text = title.replace(/^\((.*)\)$/, '$1').replace(/[.!]$/, '');
  const isLegend =
    context.vocabulary.statuses.exactly(text) !== undefined &&
    !/^(?:review|draft|triage|planning|backlog|verified)$/i.test(text);
  return isLegend || isPlaceholder(text, context) || NOTHING_HERE.test(text) || BLANK_TO_FILL.test(text);
}
