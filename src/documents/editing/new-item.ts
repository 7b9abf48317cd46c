import type { Candidate } from '../fields/candidate.js';
import { factsNamed } from '../fields/fact.js';
import type { Field } from '../fields/field.js';
import { BOX } from '../fields/status.js';
import { contains, type Range } from '../markdown/span.js';
import type { Role } from '../vocabulary/language.js';
import { nameFor, wrappedLike } from './fields.js';
import type { HouseStyle } from './house-style.js';
import { statusText } from './spelling.js';
import { applySplices, replace, type Splice } from './splice.js';

/** What a new item says. The title and the summary are Markdown on one line. */
export interface NewItem {
  id: string | null;
  /** Its place in a numbered list, table or series of headings. */
  number: number;
  title: string;
  summary: string;
  ref: string;
}

const MARKER = /^[\s>]*(?:#{1,6}\s+|[-*+•]\s+|\d+[.)]\s+)?(?:\[.?\]\s+)?/;
const MARGIN = /^[\s>]*(?:[-*+•]\s+)?/;
const TO_BE_DECIDED: readonly (Role | null)[] = ['owner', 'target', 'priority', 'severity'];
const SUMMARY_NAME = /^(?:why|context|problem|background|notes?|current|reason|rationale)/i;

const lineBefore = (offset: number, { text, context: { page } }: HouseStyle): string =>
  text.slice(page.startOf(page.lineAt(offset)), offset);

/** The field in which the neighbour says what it is about. */
const summaryField = ({ fields, headline }: Candidate): Field | undefined =>
  fields.find(
    ({ role, value }) => role === 'description' || (role === 'title' && !contains(value, headline.titleAt)),
  ) ?? fields.find(({ name }) => SUMMARY_NAME.test(name));

/** What the new item has where its neighbour has `field`. Null to leave the field out. */
export function valueFor(field: Field, model: Candidate, item: NewItem, style: HouseStyle): string | null {
  const { role, value, name } = field;
  const wrapped = (text: string) => wrappedLike(value.text, text);
  if (field === summaryField(model)) return item.summary || null;
  if (role === 'title') return contains(value, model.headline.titleAt) ? item.title : null;
  if (role === 'id') return item.id && wrapped(item.id);
  if (role === 'number') return value.text.replace(/\d+/, String(item.number));
  if (role === 'issue') return item.ref;
  if (role !== 'status') return TO_BE_DECIDED.includes(role) ? 'TBD' : null;
  return BOX.test(value.text) ? '[ ]' : wrapped(statusText('open', name, style));
}

/** The stretch of the text, with splices made in it. */
function copyOf({ start, end }: Range, splices: readonly Splice[], { text }: HouseStyle): string {
  const inside = splices.filter((splice) => contains({ start, end }, splice));
  const shifted = inside.map((splice) => ({ ...splice, start: splice.start - start, end: splice.end - start }));
  return applySplices(text.slice(start, end), shifted) ?? '';
}

/** The title, with the neighbour's ID, number and emphasis around it, and none of its other tags. */
function titleLike({ headline }: Candidate, item: NewItem, style: HouseStyle): string {
  const { at, titleAt, facts, number } = headline;
  const [id] = factsNamed(facts, 'id');
  const tags = facts.filter(({ name, form }) => name !== 'id' && form !== 'strike' && form !== 'implied');
  const splices = [...tags.map(({ whole }) => replace(whole, '')), ...(id ? [replace(id.at, item.id ?? '')] : [])];
  const copied = copyOf({ start: at.start, end: titleAt.start }, splices, style)
    .replace(/\]\([^()]*\)|~~/g, (mark) => (mark === '~~' ? '' : '\0'))
    .replace(/\[([^[\0]*)\0/g, '$1')
    .replace(/\[[\s,]*\]|\([\s,]*\)|\*\*\s*\*\*|``/g, '')
    .replace(/^[\s:—–|·-]+/, '')
    .replace(/ {2,}/g, ' ');
  const numbered = number && !id ? copied.replace(/\d+(?=\D*$)/, String(item.number)) : copied;
  // A link, code or quotation that begins before the neighbour's title is its own.
  const lead = numbered.replace(/\[([^\]]*)$/, id ? '$1' : '').replace(/(^|\s|\*\*)[`"“]$/, '$1');
  const closing = ['**', '__'].find((mark) => lead.split(mark).length % 2 === 0) ?? '';
  const closingId = id && id.at.start >= titleAt.start ? ` (${item.id})` : '';
  return `${lead}${item.title}${closing}${closingId}`;
}

const hasIssueField = ({ fields }: Candidate): boolean => fields.some(({ role }) => role === 'issue');

function rowLike(model: Candidate, item: NewItem, style: HouseStyle): string[] {
  const { extent, headline, fields } = model;
  const title = titleLike(model, item, style) + (hasIssueField(model) ? '' : ` (tracked in: ${item.ref})`);
  const cells = fields.map((field) => replace(field.value, valueFor(field, model, item, style) ?? ''));
  const row = { start: extent.start - lineBefore(extent.start, style).length, end: style.endOfLine(extent.end) };
  return [copyOf(row, [replace(headline.at, title), ...cells], style)];
}

/** The neighbour's fields that the new item has a value for, in their order and layout, and then its issue. */
export function fieldLinesLike(
  model: Candidate,
  item: NewItem,
  style: HouseStyle,
  { addsIssue = true } = {},
): string[] {
  const { fields } = model;
  const { page } = style.context;
  const labelOf = ({ form, name, whole, value }: Field) => {
    const written = form === 'field' ? style.text.slice(whole.start, value.start).trim() : '';
    return `${/^[^#\r\n]+$/.test(written) ? written : `**${name}:**`} `;
  };
  const lines: string[] = [];
  const startLine = (field: Field, text: string) => {
    const line = page.lineAt(field.whole.start);
    const before = field.form === 'field' ? lineBefore(field.whole.start, style) : '- ';
    const isApart = field.form === 'field' && page.line(line - 1).text === '';
    if (isApart || (lines.length === 0 && field.form === 'column')) lines.push('');
    const hardBreak = / {2}$|\\$/.exec(style.text.slice(field.value.end, style.endOfLine(field.value.end)));
    lines.push((MARGIN.exec(before)?.[0] ?? '') + text + (hardBreak?.[0] ?? ''));
  };
  let previous: Field | undefined;
  const seen = new Set<string>();
  for (const [at, field] of fields.entries()) {
    const value = seen.has(field.name) ? null : valueFor(field, model, item, style);
    if (value === null) continue;
    seen.add(field.name);
    const sharesLine =
      field.form === 'field' && page.lineAt(previous?.whole.start ?? 0) === page.lineAt(field.whole.start);
    const separator = style.text.slice(fields[at - 1]?.whole.end, field.whole.start);
    if (previous && sharesLine) lines.push(lines.pop() + separator + labelOf(field) + value);
    else startLine(field, labelOf(field) + value);
    previous = field;
  }
  const like = previous ?? fields[0];
  if (like && addsIssue && !hasIssueField(model)) {
    const label = labelOf(like).replace(like.name, () => nameFor('issue', like.name, style));
    startLine(like, label + item.ref);
    // Only a list or a paragraph that has just begun needs the blank line before it.
    const isSecond = previous && fields[0] === like && page.line(page.lineAt(like.whole.end) + 1).text !== '';
    if (isSecond && lines.at(-2) === '') lines.splice(-2, 1);
  }
  return lines;
}

export const summaryLines = (model: Candidate, { summary }: NewItem): string[] =>
  summary === '' || summaryField(model) ? [] : ['', summary];

/** The line that names the item. */
export function headlineLike(model: Candidate, item: NewItem, style: HouseStyle): string {
  const { headline, facts } = model;
  const marker = (MARKER.exec(lineBefore(headline.at.start, style))?.[0] ?? '')
    .replace(/\[.?\]/, '[ ]')
    .replace(/\d+/, String(item.number));
  const hasBox =
    !marker.includes('[') && facts.some(({ form, at }) => form === 'box' && at.start < headline.titleAt.start);
  return `${marker}${hasBox ? '[ ] ' : ''}${titleLike(model, item, style)}`;
}

/** The lines of a new item that is written like `model`. */
export function linesLike(model: Candidate, item: NewItem, style: HouseStyle): string[] {
  const { shape, headline, fields, body } = model;
  if (shape === 'table') return rowLike(model, item, style);
  const fieldLines = fieldLinesLike(model, item, style);
  const isOnlyFields = fields.some(({ role, value }) => role === 'title' && contains(value, headline.titleAt));
  if (isOnlyFields) return fieldLines.slice(Number(fieldLines[0] === ''));

  const first = headlineLike(model, item, style);
  if (shape === 'headings') {
    const { page } = style.context;
    const underline = page.line(page.lineAt(headline.at.end) + 1).text;
    const heading = !first.startsWith('#') && /^(?:=+|-+)$/.test(underline) ? [first, underline] : [first];
    const issue = ['', `**${nameFor('issue', 'Issue', style)}:** ${item.ref}`];
    return [...heading, ...(fieldLines.length > 0 ? fieldLines : issue), ...summaryLines(model, item)];
  }
  const indent = (/^[\s>]*(?:[-*+•]|\d+[.)])?\s*/.exec(first)?.[0] ?? '').replace(/[^\s>]/g, ' ');
  const issue = `${indent}${/[-*+]/.exec(first.slice(0, indent.length))?.[0] ?? '-'} ${nameFor('issue', 'Issue', style)}: ${item.ref}`;
  const text = body === '' ? [] : summaryLines(model, item).map((line) => (indent + line).trimEnd());
  return [first, ...(fieldLines.length > 0 ? [...fieldLines, ...text] : [...text.slice(1), issue])];
}
