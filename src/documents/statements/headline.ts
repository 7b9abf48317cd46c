import type { Context } from '../context.js';
import { bare, codeIn, linksIn, struckIn, withoutComments } from '../text/inline.js';
import { blanked, contains, part, type Range, type Span, spanAt } from '../text/span.js';
import { issueAt } from '../values/issue-link.js';
import { leadingPriority } from '../values/priority.js';
import { tokensOf } from '../values/status.js';
import { isMark } from '../vocabulary/lexicon.js';
import { type Fact, fact } from './fact.js';
import { roleOf } from './field.js';
import { readPrefix } from './prefix.js';
import { bracketFacts, labelledTags, ownerTag, statusTag, type Tag } from './tags.js';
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

/** Further on than this, all is body. */
const LONGEST = 2000;
const BRACKET = /[[(【（]([^[\]()【】（）]{1,120})[\])】）]/g;
const PAUSE = /\s[—–]\s?|\s--?\s|\s[|·→]\s|[:：]\s/g;

/** Finds the tags after the prefix. Each kind is blanked out of `view` before the next is looked for. */
class Tags {
  readonly found: Tag[] = [];
  #view: Span;
  /** A status further on than the first sentence is about something else, unless it ends the line. */
  readonly #near: number;
  readonly #context: Context;

  constructor(view: Span, near: number, context: Context) {
    this.#view = view;
    this.#near = near;
    this.#context = context;
    this.#brackets();
    for (const tag of labelledTags(this.#view, context)) this.#take(tag);
    this.#marks();
    this.#trailing();
    this.#afterPause();
    this.#trailing();
  }

  #take(tag: Tag): void {
    this.found.push(tag);
    this.#view = blanked(this.#view, [tag]);
  }

  #from = (offset: number): Span => part(this.#view, offset - this.#view.start);
  #isLast = (end: number): boolean => /^[\s.)]*$/.test(this.#from(end).text);
  #isInPlace = ({ start, end }: Range): boolean => start <= this.#near || this.#isLast(end);

  #brackets(): void {
    const view = this.#view;
    for (const { 0: text, index } of [...view.text.matchAll(BRACKET)].reverse()) {
      const whole = part(view, index, index + text.length);
      if (!this.#isInPlace(whole) || /\w/.test(view.text[index - 1] ?? '')) continue;
      const { facts, isAll } = bracketFacts(part(whole, 1, text.length - 1), this.#context);
      const isOne = facts.every((each) => each.whole.start === facts[0]?.whole.start);
      if (isAll) this.#take({ ...whole, facts: isOne ? facts.map((each) => ({ ...each, whole })) : facts });
      else for (const each of facts) this.#take({ start: each.whole.start, end: each.whole.end, facts: [each] });
    }
  }

  #marks(): void {
    if (!/[\u2190-\uffff]|:\w+:/.test(this.#view.text)) return;
    const { start } = this.#view;
    for (const token of tokensOf(this.#view, LONGEST).filter(isMark).slice(0, 20)) {
      const rest = this.#from(start + token.start);
      if (rest.text.startsWith(' ')) continue;
      const priority = leadingPriority(part(rest, 0, 30), this.#context);
      const at = priority?.rest.length === 0 ? priority.at : part(rest, 0, token.end - token.start);
      const tag =
        statusTag(rest, this.#context) ?? (priority && { ...at, facts: [fact('priority', priority.value, 'tag', at)] });
      if (
        tag &&
        (this.#isInPlace(tag) || /[.!]\s+$/.test(this.#view.text.slice(Math.max(0, token.start - 6), token.start)))
      )
        this.#take(tag);
    }
  }

  /** `Title — resolved in #12`. */
  #afterPause(): void {
    const view = this.#view;
    for (const { 0: pause, index } of [...view.text.matchAll(PAUSE)].slice(0, 20)) {
      const rest = part(view, index + pause.length);
      const tag = statusTag(rest, this.#context);
      const priority = leadingPriority(rest, this.#context);
      if (tag && this.#isInPlace(tag)) this.#take(tag);
      else if (priority && priority.rest.length === 0 && (priority.form !== 'word' || !pause.includes(':'))) {
        this.#take({ ...priority.at, facts: [fact('priority', priority.value, 'tag', priority.at)] });
      }
    }
  }

  /** Handles, `P1` and a status in capitals, at the end of the line or of its first sentence. */
  #trailing(): void {
    const view = this.#view;
    for (const { 0: word, index } of [...view.text.matchAll(/(?<=\s)(?:@|#?P[0-4]\b|[A-Z]{3,12}\b)/g)].slice(0, 20)) {
      const rest = this.#from(view.start + index);
      const priority = word.includes('P')
        ? leadingPriority(part(rest, word.indexOf('P'), word.length), this.#context)
        : null;
      const shouted = /[a-z]/.test(view.text) && /^[A-Z]{3}/.test(word) ? statusTag(rest, this.#context) : null;
      const tag =
        ownerTag(rest, this.#context) ??
        shouted ??
        (priority && { ...part(rest, 0, word.length), facts: [fact('priority', priority.value, 'tag', priority.at)] });
      const isEnd =
        tag &&
        (/^[\s.]*$/.test(this.#from(tag.end).text) ||
          (word === '@' && /^\s+(?:[—–|(]|-\s|#?P[0-4]\b)/.test(this.#from(tag.end).text)));
      const isObject = /\b(?:to|with|from|for|of|ask|the|all|use|on|in|as)\s$/i.test(
        view.text.slice(Math.max(0, index - 6), index),
      );
      if (tag && isEnd && !isObject) this.#take(tag);
    }
  }
}

function cut(span: Span, ranges: readonly Range[], view: Span): Span {
  const characters = span.text.split('');
  for (const { start, end } of ranges) {
    for (let at = start - span.start; at < end - span.start; at++) {
      if (view.text[at] === span.text[at]) characters[at] = CUT;
    }
  }
  return spanAt(span.start, characters.join(''));
}

/** A link is the item's own issue when it is the whole title, or is called so. */
function linkedIssue(text: Span, titleAt: Range, context: Context): Tag[] {
  return linksIn(text).flatMap((link) => {
    const issue = issueAt(link.url);
    const isNamed = roleOf(link.label, context) === 'issue';
    if (!issue || !(isNamed || contains(link, titleAt))) return [];
    return {
      start: link.start,
      end: isNamed ? link.end : link.start,
      facts: [fact('issue', issue, 'tag', context.page.span(link))],
    };
  });
}

export function readHeadline(at: Span, context: Context, { isHeading = false } = {}): Headline {
  const text = part(at, 0, LONGEST);
  const view = bare(text);
  const prefix = readPrefix(view, context);
  const from = prefix.end - at.start;
  const split = (span: Span) =>
    isHeading && span.text.length < 200 ? { end: span.text.length, isClean: true } : splitTitle(span, from);

  const draft = split(text);
  const prose = part(
    blanked(
      view,
      codeIn(text).filter(
        (code) =>
          !/^`+(?:@|\d{4}-|P[0-4]`)/.test(context.page.span(code).text) ||
          /\w/.test(view.text[code.start - at.start - 2] ?? ''),
      ),
    ),
    from,
  );
  const tags = new Tags(prose, at.start + draft.end + 4, context).found;
  const wordsOf = ({ end }: { end: number }, span: Span) => {
    const words = view.text
      .slice(from, end)
      .replace(/\S/g, (char, index: number) => (span.text[from + index] === CUT ? ' ' : char));
    return { start: prefix.end, end: prefix.end + words.replace(/[\s:：,—–|·-]{1,200}$/, '').length };
  };
  tags.push(...linkedIssue(text, wordsOf(draft, text), context));
  const marked = cut(text, [{ start: at.start, end: prefix.end }, ...tags], view);
  const { end, isClean } = tags.length > 0 ? split(marked) : draft;
  const titleAt = wordsOf({ end }, marked);

  const facts = [...prefix.facts, ...tags.flatMap((tag) => tag.facts)];
  const struck = struckIn(text).find(({ start }) => start <= prefix.end);
  const goesOn =
    struck &&
    struck.end < titleAt.end &&
    /^\s*[\p{L}\p{N}]/u.test(view.text.slice(struck.end - at.start)) &&
    struck.end - prefix.end < (titleAt.end - prefix.end) / 2 &&
    struck.end > prefix.end;
  if (struck && !goesOn) facts.push(fact('status', 'done', 'strike', context.page.span(struck)));

  // Further on, a tag without a colon or brackets is part of a sentence, which the body keeps whole.
  const spoken = tags.filter(
    (tag) =>
      tag.start >= at.start + end &&
      !/^[[(@]|:|\p{Extended_Pictographic}/u.test(context.page.span(tag).text) &&
      /[\p{L}\p{N}]/u.test(view.text.slice(tag.end - at.start)),
  );
  const body = cut(
    text,
    [{ start: at.start, end: prefix.end }, ...tags.filter((tag) => !spoken.includes(tag))],
    view,
  ).text;
  const title = titleOf(marked.text.slice(0, end));
  const links = linksIn(text);
  const losesLink = links.some(
    ({ start, url }) => start < titleAt.end && !url.startsWith('#') && !facts.some(({ name }) => name === 'issue'),
  );
  const keepsAll = !isClean || title.endsWith('…') || losesLink;
  const rest = mended(withoutComments(body.slice(keepsAll ? 0 : end) + at.text.slice(LONGEST)));
  return {
    at,
    title,
    titleAt,
    number: prefix.number,
    facts,
    rest: /[\p{L}\p{N}]/u.test(rest)
      ? rest
          .replace(/^(?:[\s:：.,—–]|--?\s|(?:\*\*|~~)(?=[\s:]))+/, '')
          .replace(/[ \t]{0,300}\n[ \t>]{0,300}/g, '\n')
          .trim()
      : '',
    anchors: links.flatMap(({ url }) => (url.startsWith('#') ? url.slice(1) : [])),
  };
}
