import type { Day } from '../../model/day.js';
import { isFinished, type Status } from '../../model/item.js';
import type { Candidate } from '../fields/candidate.js';
import { findDate } from '../fields/dates.js';
import { type FactOf, factsNamed } from '../fields/fact.js';
import type { Field } from '../fields/field.js';
import type { ReadItem } from '../items/build.js';
import { occurrencesOf } from '../items/settle.js';
import { bare } from '../markdown/inline.js';
import { blanked, contains, type Span, trimmed } from '../markdown/span.js';
import { KEYWORDS } from '../vocabulary/marks.js';
import { addField, addTag, fillField, removeField, removeTag, strikeOut } from './fields.js';
import type { HouseStyle } from './house-style.js';
import { boxFor, dayLike, rewriteBox, rewriteStatus, statusText, statusWords } from './spelling.js';
import { insert, quoted, replace, type Splice, UnsafeEdit } from './splice.js';
import { bareStatus, contradicts, phraseOf, type StatusPhrase } from './status-phrase.js';

type StatusFact = FactOf<'status'>;

/** The other halves of a two-part status go, as in `Planned, not implemented`. Prose that disagrees cannot be mended. */
function reviseRemarks({ at }: StatusFact, { remarks }: StatusPhrase, status: Status, style: HouseStyle): Splice[] {
  const { context, text } = style;
  const splices: Splice[] = [];
  let end = at.end;
  for (const clause of remarks) {
    const gap = text.slice(end, clause.start);
    const closer = { '(': ')', '[': ']' }[gap.trim()] ?? '';
    const isHalf =
      bareStatus(clause, context) && /^[\s,;/&+—–([-]*(?:but |and )?$/.test(gap) && text.startsWith(closer, clause.end);
    if (isHalf) {
      splices.push(replace({ start: end, end: clause.end + closer.length }, ''));
      end = clause.end + closer.length;
    } else if (contradicts(clause, status, context)) {
      throw new UnsafeEdit(`its status goes on to say ${quoted(clause.text)}, which would contradict the new one`);
    }
  }
  return splices;
}

/** Words that go on from the old status, as in `Blocked by the vendor`, are struck out after the new one. */
function editField(fact: StatusFact, candidate: Candidate, status: Status, style: HouseStyle): Splice[] {
  const phrase = phraseOf(fact, candidate, style.context);
  const remarks = reviseRemarks(fact, phrase, status, style);
  const value = candidate.fields.find((field) => contains(field.value, fact.at))?.value;
  if (!phrase.runOn || !value) return [...rewriteStatus(fact.at, status, style), ...remarks];
  const [open, close] = strikeOut(value, phrase.runOn);
  return [insert(open.start, `${statusText(status, fact.at.text, style)} `), open, close, ...remarks];
}

/** Rewrites all that one candidate says of the status. `isSaid` if it now gives the new one in full. */
function editStatement(
  candidate: Candidate,
  status: Status,
  isByDefault: boolean,
  style: HouseStyle,
): { splices: Splice[]; isSaid: boolean } {
  const facts = factsNamed(candidate.facts, 'status');
  const box = boxFor(status, style);
  const keyword =
    facts.some(({ form, at }) => form === 'box' && at.text in KEYWORDS) &&
    Object.keys(KEYWORDS).find((word) => KEYWORDS[word] === status);
  const hasField = facts.some(({ form }) => form === 'field' || form === 'column');
  // An empty box takes on its section's status.
  const boxSaysAll =
    candidate.shape === 'checklist' &&
    (box.saysAll || Boolean(keyword)) &&
    (status !== 'open' || isByDefault || factsNamed(candidate.place.facts, 'status')[0]?.value === 'done');
  const isBoxed = candidate.shape === 'checklist';
  let isSaid = hasField || boxSaysAll;
  const splices = facts.flatMap((fact): Splice[] => {
    const { form, at, whole, value } = fact;
    if (form === 'box') return [keyword ? replace(at, keyword) : rewriteBox(at, box.inside)];
    if (form === 'field' || form === 'column') return value === status ? [] : editField(fact, candidate, status, style);
    if (form === 'strike')
      return isFinished(status)
        ? []
        : [replace(at, style.text.slice(at.start, at.end).replace(/^(?:~~|<\w+>)|(?:~~|<\/\w+>)$/g, ''))];
    if (form !== 'tag') return [];
    const phrase = phraseOf(fact, candidate, style.context);
    const isRemoved = contains(candidate.headline.at, at) && (isSaid || isByDefault);
    if (value === status) {
      isSaid ||= !isRemoved;
      return [];
    }
    // Beside a box, a sentence is a remark on the work, and the box overrules it.
    const isRemark = value === 'done' && /^\p{L}\p{Ll}/u.test(at.text) && phrase.remarks.length > 0;
    if (isBoxed && (phrase.runOn || phrase.endsSentence || isRemark)) return [];
    if (phrase.runOn || phrase.endsSentence) {
      const words = style.context.page.span(phrase.runOn ?? { start: at.start, end: at.end }).text;
      throw new UnsafeEdit(`its status is part of a sentence, at ${quoted(words)}`);
    }
    const remarks = isBoxed && isRemoved ? [] : reviseRemarks(fact, phrase, status, style);
    if (isRemoved) return [removeTag(whole, candidate, style), ...remarks];
    isSaid = true;
    return [...rewriteStatus(at, status, style), ...remarks];
  });
  return { splices, isSaid };
}

/** One more line under the last progress note, made like it. */
function addNote(id: string, status: Status, style: HouseStyle): Splice | null {
  const last = style.lastNote;
  if (!last) return null;
  const { page } = style.context;
  const { note } = last;
  const lead = style.text.slice(page.startOf(page.lineAt(note.whole.start)), note.at.start);
  const closing = lead.split('**').length % 2 === 0 ? '**' : '';
  const words = statusWords(status, note.at.text, style);
  const isBullet = page.before(note.whole.start).trim() !== '';
  const line = `${isBullet ? '' : style.newline}${lead.replace(last.id, () => id)}${words}${closing}.`;
  const below = page.lineAt(style.endOfNotes) + 1;
  return below > page.lineCount
    ? insert(style.text.length, style.newline + line)
    : insert(page.startOf(below), line + style.newline);
}

/** Says the status where the item had no place for it, in the way that its neighbours do. */
function addStatus({ main, item }: ReadItem, status: Status, style: HouseStyle): Splice {
  const field = main.fields.find(({ role }) => role === 'status');
  if (field) return fillField(field, statusText(status, field.name, style), style);
  const isBoxed = main.shape === 'checklist';
  const note = item.id && !isBoxed ? addNote(item.id, status, style) : null;
  if (note) return note;
  const tagged = style.sayings(status).find(({ form }) => form === 'tag');
  if (main.shape !== 'table' && (style.fieldLike(main, 'status') || (main.shape === 'headings' && !tagged))) {
    return addField(main, 'status', statusText(status, 'Status', style), style);
  }
  const text = statusText(status, 'status', style);
  return addTag(main, /^\p{Extended_Pictographic}/u.test(text) ? text : `(${text})`);
}

/** A closing date is taken out. If its field says more, all of that is struck out instead. */
function withdraw(field: Field, day: Span, style: HouseStyle): Splice[] {
  if (field.more) throw new UnsafeEdit(`its ${quoted(field.name)} field holds more than a date`);
  const saysMore = /[\p{L}\p{N}]/u.test(blanked(field.value, [day]).text);
  return saysMore ? strikeOut(field.value, field.value) : [removeField(field, style)];
}

/** The day is recorded where the item or its neighbours have a place for it, and taken out when it reopens. */
function editClosingDate(read: ReadItem, status: Status, day: Day, style: HouseStyle): Splice[] {
  const { main, item } = read;
  if (isFinished(status)) {
    const [own, like] = [main.fields.find(({ role }) => role === 'closed'), style.fieldLike(main, 'closed')];
    const model = like && findDate(bare(like.value), style.context.calendar);
    if (item.closedOn || factsNamed(main.facts, 'closedOn').length > 0) return [];
    if (own) return [fillField(own, day, style)];
    return model ? [addField(main, 'closed', dayLike(model.at.text, day, style), style)] : [];
  }
  if (!isFinished(item.status)) return [];
  return occurrencesOf(read).flatMap((candidate) =>
    factsNamed(candidate.facts, 'closedOn').flatMap(({ at, whole, form }) => {
      const field = candidate.fields.find((each) => each.role === 'closed' && contains(each.whole, at));
      if (field) return withdraw(field, at, style);
      const said = factsNamed(candidate.facts, 'status').find((each) => each.whole.start === whole.start);
      // A tag in the title's line is taken out whole, and a date in prose is left.
      if (!said || (form === 'tag' && contains(candidate.headline.at, at))) return [];
      const { date, runOn } = phraseOf(said, candidate, style.context);
      if (!date || runOn || !contains(date, at)) return [];
      const words = trimmed(bare(style.context.page.span(date)));
      return removeTag(
        { start: /^(?:on\s|\()/i.test(words.text) ? words.start : at.start, end: date.end },
        candidate,
        style,
      );
    }),
  );
}

export function editStatus(read: ReadItem, status: Status, closedOn: Day, style: HouseStyle): Splice[] {
  const occurrences = occurrencesOf(read);
  const inherited = occurrences.flatMap(({ place }) => factsNamed(place.facts, 'status').slice(0, 1));
  const implied = factsNamed(read.main.facts, 'status').filter(
    ({ form, whole }) =>
      form === 'implied' && !read.main.fields.some((field) => field.whole === whole && field.role === 'closed'),
  );
  const isByDefault =
    status === 'open' &&
    [...inherited, ...implied, ...factsNamed(read.notes, 'status').slice(-1)].every(({ value }) => value === 'open');
  // A bullet that repeats the item under its ID is a note on how it went, and stays as it was written.
  const isNote = ({ headline }: Candidate) => read.notes.some(({ whole }) => whole.start === headline.at.start);
  const edited = occurrences
    .filter((each) => !isNote(each))
    .map((each) => editStatement(each, status, isByDefault, style));
  const isSaid =
    isByDefault ||
    edited[0]?.isSaid ||
    (read.notes.length === 0 &&
      factsNamed(read.main.facts, 'status').length === 0 &&
      edited.some((each) => each.isSaid));
  return [
    ...edited.flatMap(({ splices }) => splices),
    ...(isSaid ? [] : [addStatus(read, status, style)]),
    ...editClosingDate(read, status, closedOn, style),
  ];
}
