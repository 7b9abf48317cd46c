import type { Context } from '../context.js';
import { blanked, part, type Range, type Span, trimmed } from '../markdown/span.js';
import { GOVERNS } from '../vocabulary/cues.js';
import { isMark } from '../vocabulary/lexicon.js';
import { bracketFacts, periodTag, wholeDay } from './brackets.js';
import { fact, has } from './fact.js';
import { labelledTags } from './labelled-tags.js';
import { leadingPriority } from './priority.js';
import { tokensOf } from './status.js';
import { ownerTag, statusTag, type Tag, tagOf } from './tags.js';
import { toolTags } from './tool-tags.js';

const BRACKET = /[[(【（]([^[\]()【】（）]{1,400})[\])】）]/g;
const PAUSE = /\s[—–]\s?|\s(?:--?|[-=]>)\s|\s[|·→]\s|[:：]\s/g;
const LAST_WORD = /(?<=\s)(?:(?<!@\S{1,60}[\s,&/+]{1,120}(?:and )?)@|#?P[0-4]\b|[A-Z]{3,12}\b)/g;
const FULL_STOP = /[.!]\s{1,6}(?=\p{Lu}\p{L})/gu;
const HASHTAG = /(?<=\s)(?:[#+]\p{L}[\p{L}\p{N}_/-]*)/gu;
const REFERENCES = /^(?:\s+(?:\(\s*)?(?:#\d+|https?:\/\/\S+)(?:\s*\))?)+[\s.]*$/;
const MOST_TRIES = 20;

/** Looks for one kind of tag after another. Each that is found is blanked out before the next is looked for. */
class TagSearch {
  readonly found: Tag[] = [];
  #view: Span;
  readonly #near: number;
  readonly #context: Context;

  constructor(view: Span, near: number, context: Context) {
    this.#view = view;
    this.#near = near;
    this.#context = context;
  }

  #take(tag: Tag): void {
    this.found.push(tag);
    this.#view = blanked(this.#view, [tag]);
  }

  #from(offset: number): Span {
    return part(this.#view, offset - this.#view.start);
  }

  #before(offset: number): string {
    return this.#view.text.slice(Math.max(0, offset - this.#view.start - 40), offset - this.#view.start);
  }

  /** Nothing follows it but hashtags, which stay in the title. */
  #isLast({ end }: Range): boolean {
    return !/[^\s.]/.test(this.#from(end).text.replace(HASHTAG, ''));
  }

  #isBeforeReferences({ end }: Range): boolean {
    return REFERENCES.test(this.#from(end).text.slice(0, 400));
  }

  /** A status further on than the title is about something else, unless it ends the line. */
  #isInPlace(range: Range): boolean {
    return range.start <= this.#near || this.#isLast(range);
  }

  #priority(span: Span): (Tag & { isWord: boolean }) | null {
    const found = leadingPriority(span, this.#context);
    if (found?.rest.length !== 0) return null;
    return {
      start: found.at.start,
      end: found.at.end,
      facts: [fact('priority', found.value, 'tag', found.at)],
      isWord: found.form === 'word',
    };
  }

  /** `@due(2026-03-01)`, `🛫 2026-03-01`. */
  notations(): void {
    for (const tag of toolTags(this.#view, this.#context)) this.#take(tag);
  }

  /** `(P1, @maria)`, `[done]`. */
  brackets(): void {
    const view = this.#view;
    for (const { 0: text, index } of [...view.text.matchAll(BRACKET)].reverse()) {
      const whole = part(view, index, index + text.length);
      const isOwners = /^.\s*@/.test(text) && this.#isBeforeReferences(whole);
      if (!(this.#isInPlace(whole) || isOwners) || /\w/.test(view.text.charAt(index - 1))) continue;
      const { facts, isAll } = bracketFacts(part(whole, 1, text.length - 1), this.#context);
      const isOne = facts.every((each) => each.whole.start === facts[0]?.whole.start);
      // A status that begins a phrase cannot be lifted out of it, so the whole bracket is a remark.
      const isRemark = facts.some(
        (each) => each.name === 'status' && /^ +[\p{L}\p{N}#]/u.test(this.#from(each.whole.end).text),
      );
      if (isAll)
        this.#take({
          start: whole.start,
          end: whole.end,
          facts: isOne ? facts.map((each) => ({ ...each, whole })) : facts,
        });
      else if (isRemark) this.#take(tagOf(whole, ...facts));
      else for (const each of facts) this.#take({ start: each.whole.start, end: each.whole.end, facts: [each] });
    }
  }

  /** `due: 2026-03-01`. */
  labels(): void {
    for (const tag of labelledTags(this.#view, this.#context)) this.#take(tag);
  }

  /** `✅`, `🔴`. */
  marks(): void {
    const view = this.#view;
    if (!/[\u2190-\uffff]|:\w{1,24}:/.test(view.text)) return;
    for (const { start, end } of tokensOf(view, view.text.length).filter(isMark).slice(0, MOST_TRIES)) {
      const rest = this.#from(view.start + start);
      if (rest.text.startsWith(' ')) continue;
      const tag = statusTag(rest, this.#context) ?? this.#priority(rest) ?? this.#priority(part(view, start, end));
      if (tag && (this.#isInPlace(tag) || /[.!]\s+$/.test(this.#before(tag.start)))) this.#take(tag);
    }
  }

  /** `— resolved in #12`. */
  afterPauses(): void {
    const view = this.#view;
    for (const { 0: pause, index } of [...view.text.matchAll(PAUSE)].slice(0, MOST_TRIES)) {
      const rest = this.#from(view.start + index + pause.length);
      const [status, priority] = [statusTag(rest, this.#context), this.#priority(rest)];
      const due = this.found.some((tag) => has(tag.facts, 'owners')) ? wholeDay(trimmed(rest), this.#context) : null;
      const period = pause.includes(':') ? null : periodTag(trimmed(rest), this.#context);
      if (period) this.#take(period);
      else if (due) this.#take(tagOf(trimmed(rest), fact('target', due, 'tag', trimmed(rest))));
      else if (status && this.#isInPlace(status)) this.#take(status);
      else if (priority && !(priority.isWord && pause.includes(':'))) this.#take(priority);
    }
  }

  /** A status as a last sentence of its own: `Done.` */
  lastSentence(): void {
    const view = this.#view;
    const stop = [...view.text.matchAll(FULL_STOP)].at(-1);
    const status = stop && statusTag(this.#from(view.start + stop.index + stop[0].length), this.#context);
    if (!status || !this.#isLast(status)) return;
    const whole = { start: status.start, end: status.end + Number(this.#from(status.end).text.startsWith('.')) };
    this.#take(tagOf(whole, ...status.facts.map((each) => ({ ...each, whole }))));
  }

  /** Handles, `P1`, and a status in capitals. */
  lastWords(): void {
    const view = this.#view;
    for (const { 0: word, index } of [...view.text.matchAll(LAST_WORD)].slice(-MOST_TRIES).reverse()) {
      const rest = this.#from(view.start + index);
      const owner = ownerTag(rest, this.#context);
      const shouted = /^[A-Z]{3}/.test(word) && /[a-z]/.test(view.text) ? statusTag(rest, this.#context) : null;
      const code = /\d/.test(word) ? this.#priority(part(rest, word.length - 2, word.length)) : null;
      const tag = owner ?? shouted ?? (code && { ...code, start: rest.start });
      if (!tag || GOVERNS.test(this.#before(tag.start))) continue;
      // "It is still OPEN." gives the status, and stays a whole sentence in the item's text.
      const endsSentence = tag === shouted && tag.start > this.#near && /\p{Ll} $/u.test(this.#before(tag.start));
      if (endsSentence && this.#isLast(tag)) {
        if (!this.found.some(({ start }) => start === tag.start)) this.#take({ ...tag, end: tag.start });
      } else if (
        this.#isLast(tag) ||
        (owner && (this.#isBeforeReferences(tag) || /^\s+(?:[—–|(]|-\s)/.test(this.#from(tag.end).text)))
      )
        this.#take(tag);
    }
  }
}

/** The tags in a line without markup or code. `near` is the offset at which its title ends. */
export function findTags(view: Span, near: number, context: Context): Tag[] {
  const search = new TagSearch(view, near, context);
  search.notations();
  search.brackets();
  search.lastSentence();
  search.labels();
  search.marks();
  search.lastWords();
  search.afterPauses();
  search.lastWords();
  return search.found.sort((a, b) => a.start - b.start);
}
