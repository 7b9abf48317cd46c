import type { Day } from '../../model/day.js';
import { isFinished } from '../../model/item.js';
import type { Context } from '../context.js';
import { blanked, type Span, splitSpan, trimmed } from '../markdown/span.js';
import { findDate } from './dates.js';
import { type Fact, fact, has } from './fact.js';
import { labelledTags } from './labelled-tags.js';
import { leadingPriority } from './priority.js';
import { ownerTag, statusTag, type Tag, tagOf } from './tags.js';

const BETWEEN_TAGS = /[;|·，]|\s[—–]\s|,(?!\s?\d{4}(?![-/.\d]))(?!(?<=@[\w/-]{1,40},)\s?@)/g;

/** One or two words with capitals, as in `(Ana Lima, due 2026-03-01)`. */
const NAME = /^(?!Optional|Phase|Sprint)\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)?$/u;

/** A date that is called a target, rather than one that stands alone. */
const isDeadline = (tag: Tag | null | undefined): boolean =>
  tag?.facts.some(({ name, at, whole }) => name === 'target' && whole.start < at.start) ?? false;

export function wholeDay(span: Span, { calendar }: Context): Day | null {
  const date = span.text.length < 30 ? findDate(span, calendar) : null;
  return date?.hasYear && date.at.text === span.text ? date.day : null;
}

/** A month or quarter that stands by itself is when the item is due. */
export function periodTag(span: Span, { calendar }: Context): Tag | null {
  const date = span.text.length < 40 ? findDate(span, calendar) : null;
  const isWholePeriod = date?.isPeriod && date.hasYear && date.at.text === span.text;
  return isWholePeriod && date.day ? tagOf(span, fact('target', date.day, 'tag', span)) : null;
}

function oneTag(span: Span, context: Context): Tag | null {
  const [labelled] = labelledTags(span, context);
  const status = statusTag(span, context);
  if (status && !(labelled?.start === span.start && !isFinished(status.facts[0]?.value)))
    return { ...status, end: span.end };
  if (labelled?.start === span.start) return labelled;
  const priority = leadingPriority(span, context);
  if (priority?.rest.length === 0) return tagOf(span, fact('priority', priority.value, 'tag', priority.at));
  const owner = ownerTag(span, context);
  return owner?.end === span.end ? owner : periodTag(span, context);
}

/** What the text between brackets says, and whether it says nothing else: `P1, @maria, due 2026-03-01`. */
export function bracketFacts(inside: Span, context: Context): { facts: Fact[]; isAll: boolean } {
  const labelled = labelledTags(inside, context);
  if (labelled.length > 0 && !/[^\s,;|·，；]/.test(blanked(inside, labelled).text))
    return { facts: labelled.flatMap(({ facts }) => facts), isAll: true };
  const pieces = splitSpan(inside, BETWEEN_TAGS).map(trimmed);
  if (pieces.some(({ text }) => /^(?:etc\b|e\.g\.|…|\.{3})/.test(text))) return { facts: [], isAll: false };
  const named = pieces.map((piece) => oneTag(piece, context));
  const [name, due] = pieces;
  if (name && due && pieces.length === 2 && !named[0] && isDeadline(named[1]) && NAME.test(name.text))
    named[0] = tagOf(name, fact('owners', [name.text], 'tag', name));
  // Beside a pull request, a month is when that was merged.
  if (/(?:^|\s)#\d/.test(inside.text))
    for (const [at, tag] of named.entries()) if (tag && has(tag.facts, 'target') && !isDeadline(tag)) named[at] = null;
  // A day beside an owner is when it is due from them. Beside anything else, it is when the item was noted.
  const isOwned = named.some((tag) => tag && has(tag.facts, 'owners'));
  const tags = pieces.map((piece, at) => {
    const day = !named[at] && named.some(Boolean) ? wholeDay(piece, context) : null;
    return day ? tagOf(piece, ...(isOwned ? [fact('target', day, 'tag', piece)] : [])) : named[at];
  });
  return { facts: tags.flatMap((tag) => tag?.facts ?? []), isAll: tags.every(Boolean) };
}
