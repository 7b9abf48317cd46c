import { isFinished } from '../../model/item.js';
import type { Context } from '../context.js';
import { part, type Range, type Span, trimmed } from '../markdown/span.js';
import { AFTER_STATUS } from '../vocabulary/cues.js';
import { isMark } from '../vocabulary/lexicon.js';
import { findDate } from './dates.js';
import { type Fact, fact } from './fact.js';
import { HANDLE, isCodeName, ownersOf } from './owners.js';
import { leadingStatus, tokensOf } from './status.js';

/** Something said in passing on a title's line. Every function here takes text without markup. */
export interface Tag extends Range {
  facts: Fact[];
  /** It leaves the title, but says something that no fact holds. */
  staysInBody?: boolean;
}

/** Where the handles are links, their addresses are long runs of spaces. */
const HANDLES = new RegExp(String.raw`^\s{0,4}${HANDLE}(?:[\s,&/+]{1,120}(?:and\s{1,4})?${HANDLE}){0,9}`, 'u');

export const tagOf = (range: Range, ...facts: Fact[]): Tag => ({ start: range.start, end: range.end, facts });

/** A status that stands by itself, with the day that follows a finished one. */
export function statusTag(span: Span, context: Context): Tag | null {
  const found = leadingStatus(span, context);
  if (!found || /[\p{L}\p{N}]/u.test(span.text.slice(0, found.at.start - span.start))) return null;
  const rest = part(span, found.at.end - span.start);
  if (!AFTER_STATUS.test(rest.text)) {
    const [mark] = tokensOf(found.at);
    return mark && isMark(mark) && mark.end < found.at.text.length
      ? markTag(part(found.at, 0, mark.end), context)
      : markTag(found.at, context);
  }
  const status = fact('status', found.value, 'tag', found.at);
  const date = isFinished(found.value) ? findDate(part(rest, 0, 40), context.calendar) : null;
  const gap = rest.text.slice(0, (date?.at.start ?? 0) - rest.start);
  if (!date?.day || !date.hasYear || !/^[\s:,(—–-]*(?:on\s)?$/.test(gap)) return tagOf(found.at, status);
  const end = date.at.end + (gap.includes('(') && rest.text[date.at.end - rest.start] === ')' ? 1 : 0);
  const whole = { start: found.at.start, end };
  return tagOf(whole, { ...status, whole }, fact('closedOn', date.day, 'tag', date.at, whole));
}

function markTag(at: Span, context: Context): Tag | null {
  const found = tokensOf(at).every(isMark) ? leadingStatus(at, context) : null;
  return found && tagOf(at, fact('status', found.value, 'tag', at));
}

export function ownerTag(span: Span, context: Context): Tag | null {
  const handles = HANDLES.exec(span.text)?.[0];
  if (!handles) return null;
  const at = trimmed(part(span, 0, handles.length));
  const owners = ownersOf(at.text, context);
  const before = context.page.text.slice(Math.max(0, at.start - 200), at.start).replace(/^[^]*\n/, '');
  if (owners.some((handle) => isCodeName(handle, before))) return null;
  return owners.length > 0 ? tagOf(at, fact('owners', owners, 'tag', at)) : tagOf(at);
}
