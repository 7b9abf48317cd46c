import { PRIORITIES, type Priority } from '../../model/item.js';
import type { Context } from '../context.js';
import { part, type Span } from '../markdown/span.js';
import { isMark, type Token } from '../vocabulary/lexicon.js';
import { type Found, tokensOf } from './status.js';

export interface FoundPriority extends Found<Priority> {
  /** `P1`, `Priority 1` and Logseq's `#A` are codes; `High priority` is named; `High` is a word that could describe anything. */
  form: 'code' | 'named' | 'word' | 'mark';
  /** The tokens that follow it. */
  rest: Token[];
}

const SPREAD = /^(?:\s?[-–/]\s?P|[-–/])\d\b/i;

/** The priority that text without markup begins with. A spread, as in `P1–P3`, is none. */
export function leadingPriority(span: Span, { vocabulary, legend }: Context): FoundPriority | null {
  const lettered = PRIORITIES[' ABC'.indexOf(/^#([ABC])$/.exec(span.text)?.[1] ?? '?')];
  if (lettered) return { value: lettered, form: 'code', at: span, rest: [] };
  const tokens = tokensOf(span);
  const nameAt = (at: number) => {
    const name = vocabulary.fields.at(tokens, at);
    return name?.meaning === 'priority' || name?.meaning === 'severity' ? name.length : 0;
  };
  const found = (value: Priority, form: FoundPriority['form'], from: number, to: number, next = to): FoundPriority => ({
    value,
    form,
    at: part(span, tokens[from]?.start ?? 0, tokens[to - 1]?.end),
    rest: tokens.slice(next),
  });
  let first = 0;
  while (tokens[first] && isMark(tokens[first] as Token)) first++;
  const at = first + nameAt(first);
  const from = at > first ? at : 0;
  const token = tokens[at];
  const code = PRIORITIES[Number((at > first ? /^p?([0-4])$/ : /^p([0-4])$/).exec(token?.word ?? '')?.[1])];
  if (code) return SPREAD.test(span.text.slice(token?.end)) ? null : found(code, 'code', from, at + 1);
  const word = vocabulary.priorities.at(tokens, at) ?? (at > first ? null : vocabulary.priorities.at(tokens, 0));
  if (word) {
    const to = tokens.findIndex(({ end }) => end === word.end) + 1;
    const isNamed = at > first || nameAt(to) > 0 || (word.length > 1 && /^[ -~]+$/.test(token?.word ?? ''));
    return found(word.meaning, isNamed ? 'named' : 'word', from, to, to + nameAt(to));
  }
  const mark = legend.priorities.get(tokens[0]?.word ?? '');
  return mark ? found(mark, 'mark', 0, 1) : null;
}

/** The priority that a field gives. A code counts wherever it stands: `High (P0)` is P0. */
export function priorityOf(span: Span, context: Context): Found<Priority> | null {
  const leading = leadingPriority(span, context);
  if (leading?.form === 'code') return leading;
  const code = /^\s{0,4}([0-4])(?:\s{0,4}$|\s[-–—(])|[(/–—-]\s{0,3}P([0-4])\b(?![-–/])/di.exec(span.text.slice(0, 40));
  const [from, to] = code?.indices?.[1] ?? code?.indices?.[2] ?? [];
  const value = PRIORITIES[Number(code?.[1] ?? code?.[2])];
  if (!value || from === undefined || (code?.[2] && !leading)) return leading;
  return { value, at: part(span, code?.[2] ? from - 1 : from, to) };
}
