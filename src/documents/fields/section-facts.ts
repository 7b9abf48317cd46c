import type { Context } from '../context.js';
import { blanked, part, type Span } from '../markdown/span.js';
import { BEFORE_RELEASE, NOT_URGENCY, SAYS_WHEN } from '../vocabulary/cues.js';
import { isMark, type Lexicon, type Token } from '../vocabulary/lexicon.js';
import { type FoundDate, findDate } from './dates.js';
import { type Fact, fact } from './fact.js';
import { type FoundPriority, leadingPriority } from './priority.js';
import { markStatus, tokensOf } from './status.js';
import { isNoDeadline, narrowed, yearIn } from './target.js';

// What one piece of a heading, between its brackets, colons and dashes, hands down. All text here is without markup.

const VERSION = /(?<![\w.])(?:v\d+(?:\.[\dx]+){0,3}|\d+(?:\.[\dx]+){1,3})(?:-[a-z\d.]{1,12})?(?![\w.]\w)/i;
/** `2027`, `2027 goals`, `Phase 3 (2027)`. */
const YEAR_HEADING =
  /^[^\p{L}\p{N}]{0,8}((?:20\d\d[-–])?20\d\d)(?: (?:goals|plans?|roadmap))?$|^[^\p{L}]{0,8}(?:phase|stage|v\d|\w+[ -]term)[^()]{0,60}\(((?:20\d\d[-–])?20\d\d)\)$/diu;
const MOST_WORDS = 12;

export const wordsIn = (span: Span): Token[] =>
  tokensOf(span).filter((token) => !isMark(token) && !/^[\d#]+$/.test(token.word));

/** The tokens that are part of no phrase of these lexicons. */
export function without(tokens: readonly Token[], ...lexicons: Lexicon<unknown>[]): Token[] {
  let known = 0;
  return tokens.filter((_, at) => {
    if (at >= known) known = at + Math.max(...lexicons.map((lexicon) => lexicon.at(tokens, at)?.length ?? 0));
    return at >= known;
  });
}

/** A status, where all else is filler: "Recently closed debt" and "Resolved in v2", but not "Closed beta". */
export function statusIn(piece: Span, { vocabulary }: Context): Fact | null {
  const { filler, statuses, stages, priorities, sections } = vocabulary;
  const isFiller = (tokens: Token[]) => without(tokens, filler, statuses, stages, priorities).length === 0;
  const words = wordsIn(piece);
  for (const [at, { word }] of words.slice(0, MOST_WORDS).entries()) {
    const match = statuses.at(words, at);
    if (!match || !isFiller(words.slice(0, at))) continue;
    const after = words.slice(at + match.length);
    const describesWork =
      (/ed$|^done$/.test(word) && sections.trailing.trailing(after)?.meaning === 'work') ||
      (/^(?:completed|shipped)$/.test(word) &&
        /^(?:highlights|phases|sprints|releases|projects|initiatives)$/.test(after.at(-1)?.word ?? ''));
    if (isFiller(after) || (match.meaning !== 'open' && (describesWork || SAYS_WHEN.test(after[0]?.word ?? '')))) {
      return fact('status', match.meaning, 'section', part(piece, match.start, match.end));
    }
  }
  return null;
}

/** `📋` and the like only decorate a heading. */
export function markIn(view: Span, context: Context): Fact | null {
  const mark = tokensOf(view, view.text.length).find((token) => isMark(token) && markStatus(token, context));
  const status = mark && markStatus(mark, context);
  return mark && status && status !== 'open'
    ? fact('status', status, 'section', part(view, mark.start, mark.end))
    : null;
}

/** A priority that is the piece's point: "Critical security issues", but not "Medium term". `isAll` if it says no more. */
export function priorityIn(piece: Span, context: Context): (FoundPriority & { isAll: boolean }) | null {
  const { filler, sections, statuses, priorities } = context.vocabulary;
  const words = wordsIn(piece);
  // "Open high-priority items" and "Deuda de prioridad alta" lead up to it.
  const later = words.find(
    (_, at) => at > 0 && priorities.at(words, at) && without(words.slice(0, at), filler, statuses).length === 0,
  );
  const found = leadingPriority(piece, context) ?? (later && leadingPriority(part(piece, later.start), context));
  if (!found) return null;
  const rest = found.rest.filter((token) => !isMark(token) && !/^\d+$/.test(token.word));
  // "Major features" are large, not urgent.
  if (/^m(?:aj|in)or$/i.test(found.at.text) && /^(?:feature|change|release|milestone)/.test(rest[0]?.word ?? ''))
    return null;
  const isAll = without(rest, filler, priorities).length === 0;
  const describesWork =
    sections.trailing.trailing(rest)?.meaning === 'work' && piece.text[found.at.end - piece.start] !== '-';
  if (found.form === 'word' && (NOT_URGENCY.test(rest[0]?.word ?? '') || !(isAll || describesWork))) return null;
  return { ...found, isAll: (isAll && found.form !== 'mark') || /fix$/i.test(found.at.text) };
}

export interface Timing {
  date: FoundDate | null;
  version: Span | null;
  /** As in "Before 0.4.0". */
  isAimedAt: boolean;
}

/** A day in a heading records when something happened, unless it ends a sprint or follows "before". */
function endsWork(date: FoundDate, view: Span, context: Context): boolean {
  if (isNoDeadline(date, view)) return false;
  if (date.isPeriod) return true;
  const before = view.text.slice(0, date.at.start - view.start);
  const isSprint =
    context.vocabulary.stages.at(wordsIn(view)) !== null && /\d\s?[–~→]|\s(?:-|to)\s|\s\d\d?-\d\d?,/.test(date.at.text);
  return isSprint || BEFORE_RELEASE.test(before);
}

export function timingIn(view: Span, context: Context): Timing {
  const found = findDate(view, context.calendar);
  const year = YEAR_HEADING.exec(view.text.trimEnd())?.indices?.slice(1).find(Boolean);
  const written = found ? narrowed(found, view, context.calendar) : year ? yearIn(part(view, ...year)) : null;
  const match = VERSION.exec(blanked(view, written ? [written.at] : []).text);
  const date = written && { ...written, isPeriod: endsWork(written, view, context) };
  const version = match && part(view, match.index, match.index + match[0].length);
  return { date, version, isAimedAt: match !== null && BEFORE_RELEASE.test(view.text.slice(0, match.index)) };
}
