import { isFinished } from '../../model/item.js';
import type { Context } from '../context.js';
import { plain } from '../text/inline.js';
import { part, type Range, type Span, splitSpan, trimmed } from '../text/span.js';
import { findDate } from '../values/dates.js';
import { issueOf } from '../values/issue-link.js';
import { HANDLE, ownersOf } from '../values/owners.js';
import { isPlaceholder } from '../values/placeholder.js';
import { leadingPriority, priorityOf } from '../values/priority.js';
import { leadingStatus, tokensOf } from '../values/status.js';
import type { Role } from '../vocabulary/language.js';
import { isMark } from '../vocabulary/lexicon.js';
import { type Fact, fact } from './fact.js';

/** Something said in passing on a title's line. Every function here takes text without markup. */
export interface Tag extends Range {
  facts: Fact[];
}

const HANDLES = new RegExp(String.raw`^\s{0,4}${HANDLE}(?:[\s,&/]{1,4}(?:and\s)?${HANDLE}){0,9}`, 'u');
const BETWEEN_TAGS = /[;|·，]|\s[—–]\s|,(?!\s?\d{4}\b)(?!(?<=@[\w/-]{1,40},)\s?@)/g;
const COLON = /^\s{0,3}(?:::?|：|=)/;
const CLAUSE_END = /[|·;]|[)\]](?<![([][^()[\]]{0,200}.)|\.(?:\s|$)|\s[—–]\s|[,\s]\s{0,3}\p{L}{2,12}:\s|$/u;
/** `Done in #12` and `Fixed (v2)` are statuses; `Fixed width` is not. */
const AFTER_STATUS =
  /^\s{0,4}(?:$|[.,;:!()[\]|—–：（。]|-\s|\p{Extended_Pictographic}|(?:in|on|by|via|at|as|with|until|since|to|for)\s|v?\d|#\d)/u;

const DATES: Partial<Record<Role, 'target' | 'closedOn' | 'revisitOn' | 'snoozedUntil'>> = {
  target: 'target',
  closed: 'closedOn',
  revisit: 'revisitOn',
  snooze: 'snoozedUntil',
};

const tagOf = (range: Range, ...facts: Fact[]): Tag => ({ start: range.start, end: range.end, facts });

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
  return tagOf(at, fact('owners', ownersOf(at.text, context), 'tag', at));
}

function dateTag(role: Role, label: Span, rest: Span, isExplicit: boolean, context: Context): Tag | null {
  const name = DATES[role];
  const date = name && findDate(part(rest, 0, 60), context.calendar);
  if (!name || !date || !/^\s*(?:(?:on|by|in|end of)\s)?$/i.test(rest.text.slice(0, date.at.start - rest.start)))
    return null;
  if (!isExplicit && !date.hasYear) return null;
  const whole = { start: label.start, end: date.at.end };
  const said = date.day
    ? fact(name, date.day, 'tag', date.at, whole)
    : fact('problem', `${label.text.toLowerCase()} ${date.problem}`, 'tag', date.at);
  return tagOf(whole, said);
}

/** The value of `name: value`. Only a date, or what it depends on, may do without the colon. */
export function labelledTag(role: Role, label: Span, after: Span, context: Context): Tag | null {
  const colon = COLON.exec(after.text)?.[0];
  const rest = part(after, colon?.length ?? 0, 400);
  const dated = dateTag(role, label, rest, colon !== undefined, context);
  if (dated) return dated;
  const clause = trimmed(part(rest, 0, CLAUSE_END.exec(rest.text)?.index));
  const tag = <Name extends Fact['name']>(name: Name, value: Parameters<typeof fact<Name>>[1], at: Span) => {
    const whole = { start: label.start, end: at.end };
    return tagOf(whole, fact(name, value, 'tag', at, whole));
  };
  const isCue = label.text.includes(' ');
  if (role === 'dependsOn' && clause.text && (colon || (isCue && /^[\w#-]*\d/.test(clause.text))))
    return tag('dependsOn', clause.text, clause);
  if (
    role === 'revisit' &&
    clause.text &&
    (colon || (isCue && !/["“]$/.test(context.page.text.charAt(label.start - 1))))
  )
    return tag('revisitWhen', plain(context.page.span(clause).text), clause);
  if (!colon) return null;
  const isSlot = ['owner', 'target', 'priority', 'milestone'].includes(role);
  if (isSlot && clause.text && isPlaceholder(clause.text, context))
    return tagOf({ start: label.start, end: clause.end });
  const status = role === 'status' && leadingStatus(clause, context);
  if (status) return tag('status', status.value, status.at);
  const priority = (role === 'priority' || role === 'severity') && priorityOf(clause, context);
  if (priority) return tag('priority', priority.value, priority.at);
  const issue = role === 'issue' && issueOf(context.page.span({ start: rest.start, end: rest.end }));
  if (issue) return tag('issue', issue, clause);
  if (role === 'milestone' && /\d/.test(clause.text) && clause.text.length < 30)
    return tag('milestone', plain(clause.text), clause);
  if (role === 'exitCriteria' && clause.text)
    return tag('exitCriteria', [plain(context.page.span(clause).text)], clause);
  // "Team: no index on names" is a title with its subject in front.
  if (role !== 'owner' || !/^@|^\S+$|^\P{Ll}\S*(?: \S+){1,2}$/u.test(clause.text)) return null;
  const at = context.page.span(ownerTag(clause, context) ?? clause);
  const owners = ownersOf(clause.text.slice(0, at.end - clause.start), context);
  return owners.length > 0 ? tag('owners', owners, at) : null;
}

/** Every `due: …`, `📅 …` and `depends on …` in the text. */
export function labelledTags(span: Span, context: Context): Tag[] {
  const tags: Tag[] = [];
  if (!/[\d:：]|\s(?:when|if)\s/.test(span.text)) return tags;
  const tokens = tokensOf(span, span.text.length);
  let from = 0;
  for (const [at, token] of tokens.entries()) {
    if (token.start < from || /[\w/.-]/.test(span.text[token.start - 1] ?? '')) continue;
    const name =
      context.vocabulary.fields.at(tokens, at) ??
      (token.word === 'by' ? { ...token, meaning: 'target' as const } : null);
    const label = name && part(span, name.start, name.end);
    if (!name || !label || /[,.:;()]/.test(label.text)) continue;
    const after = part(span, name.end, name.end + 400);
    const isDone = name.meaning === 'status' && context.vocabulary.statuses.exactly(label.text) === 'done';
    const tag = labelledTag(isDone ? 'closed' : name.meaning, label, after, context);
    if (tag) tags.push(tag);
    from = tag ? tag.end - span.start : name.end;
  }
  return tags;
}

function oneTag(span: Span, context: Context): Tag | null {
  const [labelled] = labelledTags(span, context);
  const status = statusTag(span, context);
  if (status && !(labelled?.start === span.start && !isFinished(status.facts[0]?.value)))
    return { ...status, end: span.end };
  if (labelled?.start === span.start) return labelled;
  const priority = leadingPriority(span, context);
  if (priority?.rest.length === 0) return tagOf(span, fact('priority', priority.value, 'tag', priority.at));
  const date = findDate(span, context.calendar);
  if (date?.day && date.isPeriod && date.hasYear && date.at.text === span.text)
    return tagOf(span, fact('target', date.day, 'tag', span));
  const owner = ownerTag(span, context);
  return owner?.end === span.end ? owner : null;
}

/** What the text between brackets says, and whether it says nothing else: `P1, @maria, due 2026-03-01`. */
export function bracketFacts(inside: Span, context: Context): { facts: Fact[]; isAll: boolean } {
  const [first] = labelledTags(inside, context);
  if (first?.start === inside.start && first.end === inside.end) return { facts: first.facts, isAll: true };
  const pieces = splitSpan(inside, BETWEEN_TAGS).map(trimmed);
  const tags = pieces.map((piece) => oneTag(piece, context));
  return { facts: tags.flatMap((tag) => tag?.facts ?? []), isAll: tags.every(Boolean) };
}
