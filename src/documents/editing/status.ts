import type { Day } from '../../model/day.js';
import { isFinished, type Status } from '../../model/item.js';
import { findDate } from '../fields/dates.js';
import { factsNamed } from '../fields/fact.js';
import type { Statement } from '../fields/statement.js';
import type { ReadItem } from '../items/build.js';
import { witnessesOf } from '../items/settle.js';
import { bare } from '../markdown/inline.js';
import { contains, type Range } from '../markdown/span.js';
import { KEYWORDS } from '../vocabulary/marks.js';
import { addField, addTag, fillField, removeField, removeTag } from './fields.js';
import type { HouseStyle } from './house-style.js';
import { boxFor, dayLike, rewriteBox, rewriteStatus, statusText, statusWords } from './spelling.js';
import { insert, replace, type Splice } from './splice.js';

const isProse = ({ start, end }: Range, { headline }: Statement, { text }: HouseStyle): boolean =>
  /^\p{L}\p{Ll}/u.test(text.slice(start, end)) &&
  start > headline.titleAt.end &&
  /\p{L}/u.test(text.slice(end, headline.at.end));

/** Rewrites all that one statement says of the status. `isSaid` if it now gives the new one in full. */
function restate(
  statement: Statement,
  status: Status,
  isByDefault: boolean,
  style: HouseStyle,
): { splices: Splice[]; isSaid: boolean } {
  const facts = factsNamed(statement.facts, 'status');
  const box = boxFor(status, style);
  const keyword =
    facts.some(({ form, at }) => form === 'box' && at.text in KEYWORDS) &&
    Object.keys(KEYWORDS).find((word) => KEYWORDS[word] === status);
  const hasField = facts.some(({ form }) => form === 'field' || form === 'column');
  // An empty box takes on its section's status.
  const boxSaysAll =
    statement.shape === 'checklist' &&
    (box.saysAll || Boolean(keyword)) &&
    (status !== 'open' || isByDefault || factsNamed(statement.place.facts, 'status')[0]?.value === 'done');
  const isBoxed = statement.shape === 'checklist';
  let isSaid = hasField || boxSaysAll;
  const splices = facts.flatMap(({ form, at, whole, value }): Splice[] => {
    if (form === 'box') return [keyword ? replace(at, keyword) : rewriteBox(at, box.inside)];
    if (form === 'field' || form === 'column') return value === status ? [] : rewriteStatus(at, status, style);
    if (form === 'strike')
      return isFinished(status)
        ? []
        : [replace(at, style.text.slice(at.start, at.end).replace(/^(?:~~|<\w+>)|(?:~~|<\/\w+>)$/g, ''))];
    if (form !== 'tag') return [];
    // "Fixed: now uses the cache" beside a box is the author's prose, and the box overrules it.
    if (isBoxed && value === 'done' && isProse(whole, statement, style)) return [];
    if (contains(statement.headline.at, at) && (isSaid || isByDefault))
      return value === status ? [] : [removeTag(whole, statement, style)];
    isSaid = true;
    return rewriteStatus(at, status, style);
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
function announce({ main, item }: ReadItem, status: Status, style: HouseStyle): Splice {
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

/** The day is recorded where the item or its neighbours have a place for it, and taken out when it reopens. */
function redate(read: ReadItem, status: Status, day: Day, style: HouseStyle): Splice[] {
  const { main, item } = read;
  if (isFinished(status)) {
    const [own, like] = [main.fields.find(({ role }) => role === 'closed'), style.fieldLike(main, 'closed')];
    const model = like && findDate(bare(like.value), style.context.calendar);
    if (item.closedOn || factsNamed(main.facts, 'closedOn').length > 0) return [];
    if (own) return [fillField(own, day, style)];
    return model ? [addField(main, 'closed', dayLike(model.at.text, day, style), style)] : [];
  }
  if (!isFinished(item.status)) return [];
  return witnessesOf(read).flatMap((statement) =>
    factsNamed(statement.facts, 'closedOn').flatMap(({ at, whole, form }) => {
      const field = statement.fields.find((each) => each.role === 'closed' && contains(each.whole, at));
      if (field) return removeField(field, style);
      const isWithStatus = factsNamed(statement.facts, 'status').some((each) => each.whole.start === whole.start);
      // A tag in the title's line is taken out whole, and a date in prose is left.
      return form === 'tag' && (!isWithStatus || contains(statement.headline.at, at))
        ? []
        : removeTag(at, statement, style);
    }),
  );
}

export function editStatus(read: ReadItem, status: Status, closedOn: Day, style: HouseStyle): Splice[] {
  const witnesses = witnessesOf(read);
  const handed = witnesses.flatMap(({ place }) => factsNamed(place.facts, 'status').slice(0, 1));
  const implied = factsNamed(read.main.facts, 'status').filter(
    ({ form, whole }) =>
      form === 'implied' && !read.main.fields.some((field) => field.whole === whole && field.role === 'closed'),
  );
  const isByDefault =
    status === 'open' &&
    [...handed, ...implied, ...factsNamed(read.notes, 'status').slice(-1)].every(({ value }) => value === 'open');
  // A bullet that repeats the item under its ID is a note on how it went, and stays as it was written.
  const isNote = ({ headline }: Statement) => read.notes.some(({ whole }) => whole.start === headline.at.start);
  const restated = witnesses.filter((each) => !isNote(each)).map((each) => restate(each, status, isByDefault, style));
  const isSaid =
    isByDefault ||
    restated[0]?.isSaid ||
    (read.notes.length === 0 &&
      factsNamed(read.main.facts, 'status').length === 0 &&
      restated.some((each) => each.isSaid));
  return [
    ...restated.flatMap(({ splices }) => splices),
    ...(isSaid ? [] : [announce(read, status, style)]),
    ...redate(read, status, closedOn, style),
  ];
}
