import type { Day } from '../../model/day.js';
import type { Priority, Status } from '../../model/item.js';
import { MONTH_NAMES } from '../fields/dates.js';
import { BOX, tokensOf } from '../fields/status.js';
import { bare } from '../markdown/inline.js';
import { part, type Span } from '../markdown/span.js';
import { isMark } from '../vocabulary/lexicon.js';
import { STATUS_MARKS } from '../vocabulary/marks.js';
import { isBox } from '../vocabulary/vocabulary.js';
import { casedLike, commonest, type HouseStyle } from './house-style.js';
import { replace, type Splice } from './splice.js';

/** A status as written: a mark, words, or both. */
function piecesOf(at: Span): { mark: Span | undefined; words: Span | undefined } {
  const box = BOX.exec(at.text)?.[0].length ?? 0;
  const tokens = tokensOf(at).filter(({ start }) => start >= box);
  const [mark, word] = [tokens.find(isMark), tokens.find((token) => !isMark(token))];
  return { mark: mark && part(at, mark.start, mark.end), words: word && part(at, word.start) };
}

/** Words that are true of the item that has them, but not of every item with that status. */
const SAYS_MORE =
  /deferred|postponed|parked|accepted|still|already|partial|duplicate|superseded|false positive|by design/i;

const usual = (status: Status, piece: 'mark' | 'words', style: HouseStyle): string | undefined =>
  commonest(
    style
      .sayings(status)
      .filter(({ at }) => !SAYS_MORE.test(at.text))
      .flatMap(({ at, form }) => (form === 'box' || at.text.includes('%') ? [] : (piecesOf(at)[piece]?.text ?? []))),
  );

export function statusWords(status: Status, beside: string, style: HouseStyle): string {
  const own = style.context.options.statuses?.[status]?.find((phrase) => !isBox(phrase));
  return (
    usual(status, 'words', style) ??
    own ??
    casedLike(
      beside,
      style.phrase(({ statuses }) => statuses[status], beside),
    )
  );
}

/** For a place that had none: as the document has it elsewhere, with its mark. */
export function statusText(status: Status, beside: string, style: HouseStyle): string {
  const [mark, words] = [usual(status, 'mark', style), usual(status, 'words', style)];
  return mark ? [mark, words].filter(Boolean).join(' ') : statusWords(status, beside, style);
}

/** What goes between the brackets. A status that the document has no box for gets a tick or a space. */
export function boxFor(status: Status, style: HouseStyle): { inside: string; saysAll: boolean } {
  const used = (of: Status) =>
    commonest(style.sayings(of).flatMap(({ at }) => (/^\[[^\]]\]$/.test(at.text) ? at.text.charAt(1) : [])));
  const configured = style.context.options.statuses?.[status]?.find(isBox)?.slice(1, -1);
  const own = status === 'open' ? ' ' : (configured ?? used(status));
  if (own) return { inside: own, saysAll: true };
  return {
    inside: status === 'done' || status === 'dropped' ? (used('done') ?? 'x') : ' ',
    saysAll: status === 'done',
  };
}

export function rewriteBox(at: Span, inside: string): Splice {
  const open = at.text.indexOf('[');
  return open < 0 ? replace(at, inside === ' ' ? '☐' : '☑') : replace(part(at, open + 1, at.text.indexOf(']')), inside);
}

/** The mark and the words are replaced apart, so that the markup between and around them stays. */
export function rewriteStatus(at: Span, status: Status, style: HouseStyle): Splice[] {
  const { mark, words } = piecesOf(at);
  const box = BOX.exec(at.text) && boxFor(status, style);
  const splices = box ? [rewriteBox(at, box.inside)] : [];
  if (box && !words && !box.saysAll) return [replace(at, statusWords(status, '', style))];
  const newMark = usual(status, 'mark', style) ?? (words && status === 'open' ? '' : STATUS_MARKS[status][0]) ?? '';
  const gap = mark && newMark === '' && style.text[mark.end] === ' ' ? 1 : 0;
  if (mark) splices.push(replace({ start: mark.start, end: mark.end + gap }, newMark));
  if (words) splices.push(replace(words, statusWords(status, words.text, style)));
  return splices;
}

/** Rewrites each way that the text gives a priority, so that `🔴 P1 (High)` still agrees with itself. */
export function rewritePriority(text: Span, priority: Priority, style: HouseStyle): Splice[] {
  const { vocabulary, legend, options } = style.context;
  const view = bare(text);
  const tokens = tokensOf(view);
  const splices: Splice[] = [];
  for (const [at, token] of tokens.entries()) {
    const written = part(view, token.start, token.end);
    const phrase = vocabulary.priorities.at(tokens, at);
    if (written.start < (splices.at(-1)?.end ?? 0)) continue;
    // In `High — critical for the launch` and `P1, 2 days`, the second is a remark.
    const isRemark = /^\s+[\p{L}\p{N}]/u.test(view.text.slice(phrase?.end ?? token.end));
    if (splices.length > 0 && isRemark && !isMark(token) && !/^\s+priority/i.test(view.text.slice(token.end))) break;
    if (/^#[ABC]$/.test(view.text)) return [replace(view, `#${'AABCC'.charAt(Number(priority.slice(1)))}`)];
    if (/^p?[0-4]$/.test(token.word)) {
      splices.push(replace(part(written, written.text.length - 1), priority.slice(1)));
    } else if (phrase) {
      const old = part(view, phrase.start, phrase.end);
      const word =
        options.priorities?.[priority]?.[0] ??
        casedLike(
          old.text,
          style.phrase(({ priorities }) => priorities[priority], old.text),
        );
      splices.push(replace(old, word));
    } else if (legend.priorities.has(token.word)) {
      const marks = [...legend.priorities].flatMap(([mark, meaning]) => (meaning === priority ? mark : []));
      const mark = marks.find((each) => style.text.includes(each)) ?? marks.find((each) => /[🔴🟠🟡🟢]/u.test(each));
      const text = mark ?? (tokens.length === 1 ? priority : '');
      const gap = Number(text === '' && style.text[written.end] === ' ');
      splices.push(replace({ start: written.start, end: written.end + gap }, text));
    } else if (splices.length > 0) break;
  }
  return splices;
}

/** The day in the form of the date that it replaces, where that form can be read back for sure. */
export function dayLike(model: string, day: Day, style: HouseStyle): string {
  const [year = '', month = '', date = ''] = day.split('-');
  const [m, d] = [Number(month), Number(date)];
  const [, by] = /^\d{4}([/.])\d+\1\d+$/.exec(model) ?? [];
  if (by) return [year, month, date].join(by);
  const [, separator] = /^\d\d?([-/.])\d\d?\1\d{4}$/.exec(model) ?? [];
  const { options, calendar } = style.context;
  const order = separator === '.' ? (calendar.order ?? 'dmy') : (options.dateOrder ?? (d > 12 ? calendar.order : null));
  if (separator && order) return (order === 'dmy' ? [date, month, year] : [month, date, year]).join(separator);
  if (/^\d{4}年\d+月\d+日$/.test(model)) return `${year}年${m}月${d}日`;
  const [, before, word = '', after] = /^(\d\d? )?([A-Z][a-z]+)( \d\d?,)? \d{4}$/.exec(model) ?? [];
  const full = MONTH_NAMES[m - 1] ?? '';
  if (!(before ?? after) || !MONTH_NAMES.some((name) => name.startsWith(word))) return day;
  const name = MONTH_NAMES.includes(word) ? full : full.slice(0, 3);
  return before ? `${d} ${name} ${year}` : `${name} ${d}, ${year}`;
}
