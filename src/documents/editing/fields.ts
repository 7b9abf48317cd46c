import type { Candidate } from '../fields/candidate.js';
import type { Field } from '../fields/field.js';
import { isPlaceholder } from '../fields/placeholder.js';
import { bare, struckIn, unstruck } from '../markdown/inline.js';
import { markupIn } from '../markdown/markup.js';
import { part, type Range, type Span, trimmed } from '../markdown/span.js';
import type { Property } from '../vocabulary/language.js';
import { casedLike, type HouseStyle } from './house-style.js';
import { insert, quoted, replace, type Splice, UnsafeEdit } from './splice.js';

const MARGIN = /^[\s>]*(?:[-*+•]\s+)?/;

/** The value in the backticks or stars that another has around it. */
export function wrappedLike(model: string, value: string): string {
  const mark = /^(`|\*\*)[^`*]+\1/.exec(model)?.[1] ?? '';
  return mark + value + mark;
}

export const nameFor = (role: Property, beside: string, style: HouseStyle): string =>
  style.context.options.fields?.[role]?.[0] ??
  casedLike(
    beside,
    style.phrase(({ fields }) => fields[role], beside),
  );

/** Gives a value to a field that has none that can be read. Whatever else it says is kept after the value. */
export function fillField({ value }: Field, text: string, { context, text: source }: HouseStyle): Splice {
  if (value.text === '') {
    const [before, after] = [source[value.start - 1] ?? '', source[value.start] ?? ''];
    return insert(
      value.start,
      `${/[:*：]/.test(before) ? ' ' : ''}${text}${before === ' ' && after === '|' ? ' ' : ''}`,
    );
  }
  // `TBD` gives way, and the remark in `TBD (ask Bo)` stays.
  const view = trimmed(bare(unstruck(value)));
  const [words = ''] = view.text.split(/\s*[(,;:—–](?=.*[\p{L}\p{N}])|\s-\s/u);
  if (view.text === '' || !isPlaceholder(words, context) || words.split(' ').length > 3)
    return insert(value.start, `${text} — `);
  const isAll = words === view.text && struckIn(value).length === 0;
  return isAll ? replace(value, wrappedLike(value.text, text)) : replace(part(view, 0, words.length), text);
}

/** Strikes out some words of a value, along with any markup that they begin or end within. */
export function strikeOut(value: Span, words: Range): [Splice, Splice] {
  let [start, end] = [words.start - value.start, words.end - value.start];
  for (const node of markupIn(value.text)) {
    if (node.start < end && start < node.end) [start, end] = [Math.min(start, node.start), Math.max(end, node.end)];
  }
  const text = value.text.slice(start, end);
  if (text.includes('~~') || text.split('**').length % 2 === 0)
    throw new UnsafeEdit(`${quoted(text)} would no longer be true, and cannot be struck out`);
  return [insert(value.start + start, '~~'), insert(value.start + end, '~~')];
}

/** A new line for a field, written like the same field on another item, or else like this item's own fields. */
export function addField(candidate: Candidate, role: Property, text: string, style: HouseStyle): Splice {
  const { page } = style.context;
  const { fields, headline, extent, shape } = candidate;
  const own = fields.filter(
    ({ form, whole, value }) => form === 'field' && value.text !== '' && whole.end === value.end,
  );
  const after =
    own.findLast(({ role: its }) => its === 'status' || its === 'owner' || its === 'target' || its === 'priority') ??
    own[0];
  const like = style.fieldLike(candidate, role);
  const model = after ?? fields.find(({ form }) => form === 'field') ?? like;

  const labelOf = (field: Field) =>
    style.text.slice(field.whole.start, field.value.start).replace(/\s*$/, (space) => space.slice(0, 1) || ' ');
  const name = nameFor(role, model?.name ?? '', style);
  const label = like
    ? labelOf(like)
    : model?.value.text
      ? labelOf(model).replace(model.name, () => name)
      : `${(model?.isBold ?? shape === 'headings') ? `**${name}:**` : `${name}:`} `;
  const lineStart = (offset: number) => style.text.slice(page.startOf(page.lineAt(offset)), offset);
  const nested = `${lineStart(headline.at.start).replace(/[^\s>]/g, ' ')}- `;
  const margin =
    model && (model !== like || fields.includes(like) || shape === 'headings')
      ? (MARGIN.exec(lineStart(model.whole.start))?.[0] ?? '')
      : shape === 'headings'
        ? ''
        : nested;
  const line = margin + label.replace(/[\r\n]/g, ' ') + wrappedLike(like?.value.text ?? '', text);

  if (after) {
    const end = style.endOfLine(after.whole.end);
    const hardBreak = / {2}$|\\$/.exec(style.text.slice(end - 2, end))?.[0] ?? '';
    return insert(end, style.newline + line + hardBreak);
  }
  const end = style.endOfLine(headline.at.end);
  if (shape !== 'headings') return insert(end, style.newline + line);
  const underline =
    /^(?:=+|-+)$/.test(page.line(page.lineAt(end) + 1).text) && !style.text.startsWith('#', extent.start);
  const at = underline ? style.endOfLine(page.startOf(page.lineAt(end) + 1)) : end;
  const isTight = page.line(page.lineAt(at) + 1).text !== '';
  return insert(at, style.newline.repeat(2) + line + (isTight ? style.newline : ''));
}

/** Takes a field out: its whole line if it has one to itself, or else its words and the separator before them. */
export function removeField({ whole, form, value }: Field, style: HouseStyle): Splice {
  if (form === 'column') return replace(value, '');
  const { page } = style.context;
  const [before, line] = [page.before(whole.start), page.lineAt(whole.start)];
  const isAlone = MARGIN.exec(before)?.[0] === before && page.line(page.lineAt(whole.end)).end === whole.end;
  if (!isAlone)
    return replace(
      { start: whole.start - (/\s*[|·•;,]?\s*$/.exec(before.slice(-8))?.[0].length ?? 0), end: whole.end },
      '',
    );
  return replace({ start: style.endOfLine(page.startOf(line - 1)), end: style.endOfLine(whole.end) }, '');
}

/** Takes a tag out of a title's line, with the markup around it and the dash or colon that set it off. */
export function removeTag(tag: Range, { headline }: Candidate, { text }: HouseStyle): Splice {
  let { start, end } = tag;
  const stars = text.slice(start, end).split('**').length - 1;
  if (stars % 2 === 1 && text.startsWith('**', end)) end += 2;
  else if (stars % 2 === 1 && text.startsWith('**', start - 2)) start -= 2;
  for (const [open = '', close = open] of [['**'], ['*'], ['_'], ['`'], ['(', ')'], ['[', ']'], ['**']]) {
    if (text.startsWith(open, start - open.length) && text.startsWith(close, end))
      [start, end] = [start - open.length, end + close.length];
  }
  if (start < headline.titleAt.start) end += /^\s?[:—–-]?\s/.exec(text.slice(end, end + 3))?.[0].length ?? 0;
  else start -= /\s(?:[—–|·-]\s)?$/.exec(text.slice(start - 3, start))?.[0].length ?? 0;
  return replace({ start, end }, '');
}

/** At the end of the title's line, but before Obsidian's `^block-id`, which must stay last. */
export const addTag = ({ headline: { at } }: Candidate, tag: string): Splice =>
  insert(at.end - (/ \^[\w-]{1,40}$/.exec(at.text)?.[0].length ?? 0), ` ${tag}`);
