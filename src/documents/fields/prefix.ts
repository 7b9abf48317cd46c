import type { Context } from '../context.js';
import { linksIn } from '../markdown/inline.js';
import { part, type Span } from '../markdown/span.js';
import { BLANK_TO_FILL } from '../vocabulary/cues.js';
import { isMark } from '../vocabulary/lexicon.js';
import { USUAL_PREFIXES } from '../vocabulary/marks.js';
import { bracketFacts } from './brackets.js';
import { findDate } from './dates.js';
import { type Fact, fact, has } from './fact.js';
import { roleOf } from './field.js';
import { familyOf, ID, isIdLike } from './ids.js';
import { issueAt } from './issue-link.js';
import { leadingPriority } from './priority.js';
import { leadingBox, leadingStatus, tokensOf } from './status.js';
import { ownerTag, statusTag } from './tags.js';

/** All that stands before a title: `[x] 🔴 3. TD-7: [P1] `. */
export interface Prefix {
  facts: Fact[];
  /** Its place in a numbered series. Series restart, so this is no ID. */
  number: string | null;
  /** The offset at which the title starts. */
  end: number;
}

/** Takes one piece from the front of `rest`, which has no markup, and gives the offset of its end. */
type PrefixReader = (rest: Span, prefix: Prefix, context: Context) => number | null;

const SEPARATOR = /^\s{0,6}(?:[:：|·)、—–]|[.-](?=\s|$)|--\s)/;
const GAP = /^(?:\s|[:：|·、—–]|[.)-](?=\s|$)|--\s)*/;
const LEADING_ID = new RegExp(String.raw`^(\[\s{0,3})?(${ID}|0\d{1,4}(?![\w.]\w))(\s{0,3}\])?`);
const LOOSE_ID = /^([A-Z]{2,8})(?: \d{1,5}|(?:-[A-Za-z\d]{1,20}){1,6})/;
const NOUN_AND_ID = new RegExp(String.raw`^(\p{L}{2,12}):? (?=(${ID}))`, 'u');
const NUMBER = /^(?:(\p{L}{2,12}(?: \p{L}{2,12})?)\s?)?(#|№\s?)?(\d{1,5}(?:\.\d{1,3}){0,3})(?![\w%+]|[.-]\w)/u;
const MOST_PIECES = 12;

const isSeparated = (rest: Span, end: number): boolean => SEPARATOR.test(rest.text.slice(end - rest.start));

const isItemNoun = (noun: string, context: Context): boolean =>
  ['title', 'issue', 'id'].includes(roleOf(noun, context) ?? '');

const box: PrefixReader = (rest, prefix, context) => {
  const found = prefix.facts.length === 0 ? leadingBox(rest, context) : null;
  if (found) prefix.facts.push(fact('status', found.value, 'box', found.at));
  return found && found.at.end;
};

const id: PrefixReader = (rest, prefix, context) => {
  const [whole = '', open = '', name = '', close] = LEADING_ID.exec(rest.text) ?? [];
  if (!name || has(prefix.facts, 'id') || Boolean(open) !== Boolean(close)) return null;
  const end = rest.start + whole.length;
  const isSetOff = Boolean(open) || isSeparated(rest, end) || /^[*`\]]/.test(context.page.text.slice(end, end + 1));
  const isTypical = /^[A-Z]+[-_]|^[A-Z]+0\d/.test(name) || context.idFamilies.has(familyOf(name));
  // After a number, an unmarked ID is the subject of the title. Lower case is an ID only in a series.
  const isSure =
    name === name.toLowerCase() && !/^\d/.test(name)
      ? isSetOff && isTypical
      : isSetOff || (isTypical && !prefix.number);
  if (!isSure || !(/^\d/.test(name) || isIdLike(name)) || /^H[12] 20\d\d/.test(rest.text)) return null;
  const at = part(rest, open.length, open.length + name.length);
  prefix.facts.push(fact('id', name, 'tag', at));
  return end;
};

/** The noun in `Issue TD-5:` only says what the ID is of. */
const nounBeforeId: PrefixReader = (rest, prefix, context) => {
  const [whole, noun = '', name = ''] = NOUN_AND_ID.exec(rest.text) ?? [];
  if (!whole || has(prefix.facts, 'id') || !isIdLike(name) || !isItemNoun(noun, context)) return null;
  const end = rest.start + whole.length + name.length;
  return end === rest.end || isSeparated(rest, end) ? rest.start + whole.length : null;
};

/** `PERF-A:` and `TD 14:` could be ordinary words, so it takes a separator and a prefix that is usual for IDs. */
const looseId: PrefixReader = (rest, prefix) => {
  const [name, family = ''] = LOOSE_ID.exec(rest.text) ?? [];
  if (!name || has(prefix.facts, 'id') || !isSeparated(rest, rest.start + name.length)) return null;
  if (!USUAL_PREFIXES.has(family) || BLANK_TO_FILL.test(name)) return null;
  prefix.facts.push(fact('id', name, 'tag', part(rest, 0, name.length)));
  return rest.start + name.length;
};

const number: PrefixReader = (rest, prefix, context) => {
  const [whole = '', noun, hash, digits] = NUMBER.exec(rest.text) ?? [];
  const end = rest.start + whole.length;
  if (!digits || prefix.number || /^(?:19|20)\d\d$/.test(digits)) return null;
  const isSetOff = isSeparated(rest, end);
  const isOutlineNumber = /\.\d+\s+\P{Ll}/u.test(rest.text.slice(0, whole.length + 4));
  const numbersItem = noun ? isSetOff && isItemNoun(noun, context) : isSetOff || hash || isOutlineNumber;
  if (!numbersItem) return null;
  const [link] = hash ? linksIn(context.page.span({ start: Math.max(0, rest.start - 3), end: rest.end })) : [];
  const issue = link && link.start <= rest.start && issueAt(link.url);
  if (issue) prefix.facts.push(fact('issue', issue, 'tag', part(rest, 0, whole.length)));
  prefix.number = (hash ? '#' : '') + digits;
  return end;
};

const bracket: PrefixReader = (rest, prefix, context) => {
  const [whole, inside] = /^[[(【（]([^[\]()【】（）]{1,80})[\])】）]/.exec(rest.text) ?? [];
  const found = whole && inside ? bracketFacts(part(rest, 1, 1 + inside.length), context) : null;
  if (!whole || !found?.isAll) return null;
  prefix.facts.push(
    ...found.facts.map((each) => ({
      ...each,
      whole: found.facts.length > 1 ? each.whole : part(rest, 0, whole.length),
    })),
  );
  return rest.start + whole.length;
};

const word: PrefixReader = (rest, prefix, context) => {
  const priority = leadingPriority(rest, context);
  const [status, owner] = [statusTag(rest, context), ownerTag(rest, context)];
  const isCode = priority?.form === 'code' && /^\s+\P{Ll}/u.test(rest.text.slice(priority.at.end - rest.start));
  const tag =
    status ??
    owner ??
    (priority && { end: priority.at.end, facts: [fact('priority', priority.value, 'tag', priority.at)] });
  const isAssigned =
    tag === owner && /^@\p{Ll}[^/]*?\s\p{Lu}\p{Ll}/u.test(rest.text.slice(0, (owner?.end ?? 0) - rest.start + 3));
  if (!tag || !(isCode || isAssigned || isSeparated(rest, tag.end))) return null;
  prefix.facts.push(...tag.facts);
  return tag.end;
};

const mark: PrefixReader = (rest, prefix, context) => {
  const [token] = tokensOf(rest, 30);
  if (token?.start !== 0 || !isMark(token)) return null;
  const at = part(rest, 0, token.end);
  const [status, priority] = [leadingStatus(at, context), leadingPriority(at, context)];
  if (status) prefix.facts.push(fact('status', status.value, 'tag', at));
  else if (priority) prefix.facts.push(fact('priority', priority.value, 'tag', at));
  return at.end + (/^\u200d?/.exec(rest.text.slice(token.end))?.[0].length ?? 0);
};

/** A period in front is when the item is due. A day is when it was noted. */
const date: PrefixReader = (rest, prefix, context) => {
  const found = /^\[?(?:20\d\d|\p{L}{1,10}\.? ?\d)/u.test(rest.text)
    ? findDate(part(rest, 0, 30), context.calendar)
    : null;
  const isBracketed = rest.text.startsWith('[') && rest.text.charAt((found?.at.end ?? 0) - rest.start) === ']';
  if (!found?.day || !found.hasYear || found.at.start !== rest.start + Number(isBracketed)) return null;
  if (!isBracketed && !isSeparated(rest, found.at.end)) return null;
  if (found.isPeriod) prefix.facts.push(fact('target', found.day, 'tag', found.at));
  return found.at.end + Number(isBracketed);
};

const READERS = [box, id, date, bracket, word, number, looseId, nounBeforeId, mark];

export function readPrefix(view: Span, context: Context): Prefix {
  const prefix: Prefix = { facts: [], number: null, end: view.start + Math.max(0, view.text.search(/\S/)) };
  for (let count = 0; count < MOST_PIECES; count++) {
    const rest = part(view, prefix.end - view.start, prefix.end - view.start + 200);
    let end: number | null = null;
    for (const piece of READERS) end ??= piece(rest, prefix, context);
    if (end === null) break;
    prefix.end = end + (GAP.exec(view.text.slice(end - view.start))?.[0].length ?? 0);
  }
  return prefix;
}
