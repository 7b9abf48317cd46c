import { isFinished, type Status } from '../../model/item.js';
import type { Context } from '../context.js';
import type { Candidate } from '../fields/candidate.js';
import { findDate } from '../fields/dates.js';
import type { FactOf } from '../fields/fact.js';
import { leadingStatus, tokensOf } from '../fields/status.js';
import { bare, codeIn, unstruck } from '../markdown/inline.js';
import { blanked, contains, part, type Range, type Span, splitSpan, trimmed } from '../markdown/span.js';

/** A status, with what the author wrote around it in the same field, cell or line. */
export interface StatusPhrase {
  /** The status and the words that go on from it with no pause, as in `Blocked by the vendor`. Null if none do. */
  runOn: Range | null;
  /** Whether it is the end of a sentence, as in `… is still OPEN.` */
  endsSentence: boolean;
  /** The day that follows it directly, with the "on" or the brackets that go with that. */
  date: Range | null;
  /** The clauses after it, without markup. */
  remarks: Span[];
}

const PAUSE = /[,;:!?()[\]|—–·，；：（）。、]|\.(?!\w)|\s(?:--?|\/|&|\+|but|and)\s|(?<=\p{L})\/(?=\s?\p{L})|\n/gu;
const WORD = /[\p{L}\p{N}]/u;
const BEFORE_DATE = /^[\s:,(—–-]*(?:on\s+)?$/i;
const SENTENCE_GOES_ON = /\b(?:is|are|was|were|be|been|still|remains?|stays?|now|not|yet|fully|all|as)\s+$/i;
const SAYS_UNFINISHED = /^(?:still|not yet|no fix|needs?|awaiting|remaining)\b|\b(?:yet|remains?|remaining|to go)$/i;
const LONGEST = 600;

export function phraseOf({ at, form }: FactOf<'status'>, candidate: Candidate, context: Context): StatusPhrase {
  const { page, calendar } = context;
  const { headline, fields } = candidate;
  const field = fields.find(({ value }) => contains(value, at));
  const whole = contains(headline.at, at) ? headline.at : (field?.value ?? page.line(page.lineAt(at.start)));
  // In front of a title, a status is followed by the title, and not by words about itself.
  const isPrefix = at.end <= headline.titleAt.start && at.start >= headline.at.start;
  const others = candidate.facts.filter(
    (each) => each.name !== 'status' && each.name !== 'closedOn' && each.form === 'tag',
  );
  const view = blanked(
    bare(unstruck(whole)),
    others.map((each) => each.whole),
  );
  let after = part(
    view,
    at.end - view.start,
    isPrefix ? headline.titleAt.start - view.start : at.end - view.start + LONGEST,
  );

  const found = findDate(part(after, 0, 60), calendar);
  const gap = after.text.slice(0, (found?.at.start ?? 0) - after.start);
  const isClosed = found && gap.includes('(') && after.text[found.at.end - after.start] === ')';
  const date =
    found?.day && BEFORE_DATE.test(gap)
      ? { start: isClosed || !gap.includes('(') ? at.end : found.at.start, end: found.at.end + Number(isClosed) }
      : null;
  if (date) after = part(after, date.end - after.start);

  const [first, ...rest] = splitSpan(after, PAUSE).map(trimmed);
  // A mark says the same whatever follows it, unless the field is there to give the status.
  const isWords = WORD.test(at.text);
  const runsOn = first && WORD.test(first.text) && (isWords || form !== 'tag') && !isPrefix;
  const before = view.text.slice(0, at.start - view.start);
  const followsWord = /^\p{L}/u.test(at.text) && /\p{L} $/u.test(page.text.slice(at.start - 2, at.start));
  const isPastTitle =
    !contains(headline.at, at) || WORD.test(before.slice(Math.max(0, headline.titleAt.end - view.start)));
  return {
    runOn: runsOn ? { start: at.start, end: first.end } : null,
    endsSentence:
      form === 'tag' &&
      isWords &&
      (SENTENCE_GOES_ON.test(before) || (followsWord && (isPastTitle || /^\s*\./.test(after.text)))),
    date,
    remarks: rest.map((clause) => trimmed(blanked(clause, codeIn(whole)))).filter(({ text }) => text !== ''),
  };
}

/** The status that a clause gives if it is nothing else, as `Not implemented` is. */
export function bareStatus(clause: Span, context: Context): Status | null {
  const found = leadingStatus(clause, context);
  return found && !WORD.test(blanked(clause, [found.at]).text) ? found.value : null;
}

/** Whether the clause begins or ends by saying that the work is finished when it is not, or the reverse. */
export function contradicts(clause: Span, status: Status, context: Context): boolean {
  const { statuses } = context.vocabulary;
  // "New index" and "see the review" say nothing of the status.
  const isPlainWord = (text: string) =>
    /^(?:new|review|future|draft|backlog|planning|working|ready|duplicate)$/i.test(text);
  const undated = { ...clause, text: clause.text.replace(/ (?:on )?\d{4}-\d\d-\d\d$/, '') };
  const [leading, trailing] = [leadingStatus(clause, context), statuses.trailing(tokensOf(undated, LONGEST))];
  const said = [
    leading && !isPlainWord(leading.at.text) && leading.value,
    trailing && !isPlainWord(clause.text.slice(trailing.start, trailing.end)) && trailing.meaning,
    SAYS_UNFINISHED.test(clause.text) && ('open' as const),
  ];
  return said.some((each) => each && isFinished(each) !== isFinished(status));
}
