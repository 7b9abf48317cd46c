import { PRIORITIES } from '../../model/item.js';
import type { Context } from '../context.js';
import { bare, codeIn, type Link, linksIn, struckIn, withoutComments } from '../markdown/inline.js';
import { blanked, contains, part, type Range, type Span, spanAt } from '../markdown/span.js';
import { USUAL_PREFIXES } from '../vocabulary/marks.js';
import { type Fact, fact, factsNamed, has } from './fact.js';
import { roleOf } from './field.js';
import { issueAt } from './issue-link.js';
import { findTags } from './line-tags.js';
import { readPrefix } from './prefix.js';
import { type Tag, tagOf } from './tags.js';
import { CUT, mended, splitTitle, titleOf } from './title.js';

/** The line that names an item: a heading, a bullet's first paragraph, or a row's title cell. */
export interface Headline {
  at: Span;
  title: string;
  /** The title's own stretch of the line. */
  titleAt: Range;
  number: string | null;
  facts: Fact[];
  /** The Markdown that is neither title nor tag. */
  rest: string;
  /** The headings of this document that it links to. */
  anchors: string[];
}

/** Text after this many characters is not searched for tags. */
const LONGEST = 3000;
const LONGEST_HEADING = 200;
const WORD = /[\p{L}\p{N}]/u;

/** Takes out the words in the ranges and leaves their markup, which `view` has as spaces. */
function cut(text: Span, view: Span, ranges: readonly Range[]): Span {
  let result = text.text;
  for (const { start, end } of ranges) {
    const [from, to] = [start - text.start, end - text.start];
    const taken = result
      .slice(from, to)
      .replace(/[^]/g, (char, at: number) => (view.text[from + at] === char ? CUT : char));
    result = result.slice(0, from) + taken + result.slice(to);
  }
  return spanAt(text.start, result);
}

/** Code is no place for tags, unless it is a value that was set in code: a day, a priority, a labelled handle. */
const withoutCode = (text: Span, view: Span, { page }: Context): Span =>
  blanked(
    view,
    codeIn(text).filter(
      (code) =>
        !/^`(?:\d{4}-\d\d-\d\d|P[0-4])`$/.test(page.span(code).text) &&
        !/[:：] ?`@/.test(page.text.slice(code.start - 2, code.start + 2)),
    ),
  );

const issueTag = (link: Link, { page }: Context): Tag[] => {
  const issue = issueAt(link.url);
  return issue ? [{ start: link.start, end: link.end, facts: [fact('issue', issue, 'tag', page.span(link))] }] : [];
};

/** A heading may end in its ID: `Slow search (TD-7)`. A bullet that does so more often cites one. */
function closingId(view: Span): Tag[] {
  const match = /[[(](([A-Z]{2,8})-\d{1,6})[\])](?=[^\p{L}\p{N}]{0,12}$)/u.exec(view.text);
  const [whole = '', id = '', family = ''] = match ?? [];
  if (!match || !USUAL_PREFIXES.has(family)) return [];
  const at = part(view, match.index, match.index + whole.length);
  return [tagOf(at, fact('id', id, 'tag', part(at, 1, 1 + id.length)))];
}

/** Striking out the title, or the ID before it, ends the item. Striking out its first words only corrects them. */
function strikeOf(text: Span, view: Span, title: Range): Range | undefined {
  const struck = struckIn(text).find(({ start }) => start <= title.start);
  if (!struck) return undefined;
  const isCorrection =
    struck.end > title.start &&
    struck.end < (title.start + title.end) / 2 &&
    /^\s*[\p{L}\p{N}]/u.test(view.text.slice(struck.end - view.start));
  return isCorrection ? undefined : struck;
}

/** The rest of a line after its title, without any `**` or `~~` whose other half was in the title. */
function tidied(rest: string): string {
  let text = mended(withoutComments(rest));
  for (const mark of ['~~', '**']) if (text.split(mark).length % 2 === 0) text = text.replace(mark, '');
  if (!WORD.test(text)) return '';
  return text
    .replace(/^(?:[\s:：.,;—–]|--?\s|<br ?\/?>)+/, '')
    .split('\n')
    .map((line) => line.trim())
    .join('\n')
    .trim();
}

/** As in `(fixed by the new importer)`, whose other words the body keeps. */
function saysMoreThanStatus(tag: Tag, { page }: Context): boolean {
  const read = tag.facts.map((each) => (each.name === 'status' ? each.at : each.whole));
  return has(tag.facts, 'status') && WORD.test(blanked(page.span(tag), read).text.replace(/^.*[:：]/, ''));
}

export function readHeadline(at: Span, context: Context, { isHeading = false } = {}): Headline {
  const text = part(at, 0, LONGEST);
  const view = bare(text);
  const prefix = readPrefix(view, context);
  const from = prefix.end - at.start;
  const split = (span: Span) =>
    isHeading && span.text.length < LONGEST_HEADING ? { end: span.text.length, isClean: true } : splitTitle(span, from);

  // Where the title ends decides which tags count, and taking them out may then let more of the line be its title.
  const draft = split(text);
  const links = linksIn(text);
  const tags = [
    ...findTags(part(withoutCode(text, view, context), from), at.start + draft.end + 4, context),
    ...(isHeading && !has(prefix.facts, 'id') ? closingId(view) : []),
    ...links.filter(({ label }) => roleOf(label, context) === 'issue').flatMap((link) => issueTag(link, context)),
  ];
  const front = { start: at.start, end: prefix.end };
  const marked = cut(text, view, [front, ...tags]);
  const goesOn = (tag: Tag) => WORD.test(blanked(part(view, tag.end - at.start), tags).text);
  const isBare = (tag: Tag) =>
    !/^[[(【（]|[:：]/.test(context.page.span(tag).text) &&
    !/[[(]\s?$/.test(view.text.slice(0, tag.start - at.start).slice(-2));
  // In "Slow search — resolved in #12", the status begins a remark.
  const remark = tags.find(
    (tag) => has(tag.facts, 'status') && isBare(tag) && goesOn(tag) && tag.start > prefix.end + 3,
  );
  const full = tags.length > 0 ? split(marked) : draft;
  const { end, isClean } =
    remark && remark.start - at.start < full.end ? { end: remark.start - at.start, isClean: true } : full;
  const title = titleOf(marked.text.slice(0, end));
  const words = blanked(part(view, from, end), tags).text.trimEnd();
  const titleAt = { start: prefix.end, end: prefix.end + words.replace(/[\s:：,—–|·-]{1,9}$/, '').length };

  const facts = [
    ...prefix.facts,
    ...[...tags, ...links.filter((link) => contains(link, titleAt)).flatMap((link) => issueTag(link, context))].flatMap(
      (tag) => tag.facts,
    ),
  ];
  const [id] = factsNamed(prefix.facts, 'id');
  const ranked = id && PRIORITIES.find((each) => id.value.startsWith(`${each}-`));
  if (ranked) facts.push(fact('priority', ranked, 'implied', part(id.at, 0, 2)));
  const struck = strikeOf(text, view, titleAt);
  if (struck) facts.push(fact('status', 'done', 'strike', context.page.span(struck)));

  // Past the title, words such as "Fixed in #12" belong to a sentence, which the body keeps whole.
  const isSpoken = (tag: Tag) =>
    !tag.staysInBody &&
    tag.start >= at.start + end &&
    isBare(tag) &&
    goesOn(tag) &&
    WORD.test(context.page.span(tag).text);
  const asides = tags.filter((tag) => tag.staysInBody || (!isBare(tag) && saysMoreThanStatus(tag, context)));
  const body = cut(text, view, [front, ...tags.filter((tag) => !isSpoken(tag))]).text;
  const losesLink = !has(facts, 'issue') && links.some(({ start, url }) => start < titleAt.end && !url.startsWith('#'));
  const isRetold = !isClean || title.endsWith('…') || losesLink;
  return {
    at,
    title,
    titleAt,
    number: prefix.number,
    facts,
    rest: [
      ...asides.map((tag) => context.page.span(tag).text),
      tidied(body.slice(isRetold ? 0 : end) + at.text.slice(LONGEST)),
    ]
      .join(' ')
      .trim(),
    anchors: links.flatMap(({ url }) => (url.startsWith('#') ? url.slice(1) : [])),
  };
}
