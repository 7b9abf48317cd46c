import type { Context } from '../context.js';
import { bare, codeIn, plain } from '../markdown/inline.js';
import { blanked, part, type Range, type Span, trimmed } from '../markdown/span.js';
import { BEFORE_DEADLINE, NAMES_A_REMEDY, NOT_THE_END, QUALIFIED_OWNER } from '../vocabulary/cues.js';
import type { Role } from '../vocabulary/language.js';
import { isMark, keyOf, tokenize } from '../vocabulary/lexicon.js';
import { findTarget } from './target.js';

/** A name and a value: a labelled line or bullet, or a cell under its column's name. */
export interface Field {
  name: string;
  role: Role | null;
  form: 'field' | 'column';
  isBold: boolean;
  /** What follows the name on its own line. */
  value: Span;
  /** The Markdown of the lines that go on from there, and of each bullet under it. */
  more: string;
  bullets: Span[];
  /** From the name to the end of all that. */
  whole: Range;
}

const ASIDE = /[(（][^()（）]{0,80}[)）]/g;

function lookUp(name: string, { vocabulary }: Context): Role | null {
  const tokens = tokenize(name.replace(ASIDE, ''), 100);
  const words = tokens.filter((token) => !isMark(token));
  if (name === '№' || keyOf(words) === '') return vocabulary.fields.exactly(tokens) ?? null;
  const [first = '', second] = name.split(/[/&]/);
  const known = vocabulary.fields.exactly(words) ?? (second ? vocabulary.fields.exactly(first) : undefined);
  return known ?? (QUALIFIED_OWNER.test(words.map(({ word }) => word).join(' ')) ? 'owner' : null);
}

/** A document uses the same few names for every item. */
const remembered = new WeakMap<Context, Map<string, Role | null>>();

export function roleOf(name: string, context: Context): Role | null {
  const roles = remembered.get(context) ?? new Map<string, Role | null>();
  if (!roles.has(name)) remembered.set(context, roles.set(name, lookUp(name, context)));
  return roles.get(name) ?? null;
}

const BOLD_LABEL = String.raw`(?<mark>\*\*|__|\*|_)(?<bold>[^\s*_:：\x60](?:[^*:：\x60]{0,48}))(?:[:：]\s?\k<mark>|\k<mark>\s?[:：])`;
const BARE_LABEL = String.raw`(?<bare>[\p{L}#][\p{L}\p{M}\p{N} '’/&()_-]{0,40})(?:：|::?(?=[\s@]|$|20\d\d-))`;
const FIRST = new RegExp(String.raw`^(?:\p{Extended_Pictographic}\ufe0f?\s?)?(?:${BOLD_LABEL}|${BARE_LABEL})`, 'u');
const LATER = new RegExp(
  String.raw`(?:\s?[|·•;,，；]|\s[—–/-]|\.|<br ?/?>|\s)\s{0,3}${BOLD_LABEL}|(?:\s?[|·•;,，；]|\s[—–-]|\.|\s)\s{1,3}${BARE_LABEL}`,
  'gu',
);
/** A known name needs no colon when it is bold and stands alone, or before a dash and a few words. */
const COLONLESS =
  /^(?<mark>\*\*|__)(?<bold>[^*_]{1,48})\k<mark>(?:$|\s[—–-]\s|\s(?=@))|^(?<bare>\p{L}{3,12})\s[—–-]\s(?=.{1,30}$)/u;
const MOST_WORDS = { bold: 6, bare: 4 };
const MOST_BEFORE_DATE = 2;
const LONGEST_SHARED_LINE = 2000;

/** The fields of a line that begins with a label; several may share it. */
export function fieldsOn(line: Span, context: Context): Field[] {
  const labelled = FIRST.exec(line.text);
  const first = labelled ?? COLONLESS.exec(line.text);
  if (!first) return [];
  const labelOf = ({ groups = {}, index, 0: whole }: RegExpExecArray) => {
    const name = plain(groups.bold ?? groups.bare ?? '');
    const nameAt = index + whole.indexOf(groups.mark ?? groups.bare ?? '');
    return {
      name,
      role: roleOf(name, context),
      isBold: groups.bold !== undefined,
      index,
      nameAt,
      valueAt: index + whole.length,
    };
  };
  const labels = [{ ...labelOf(first), nameAt: 0 }];
  const { name, role, isBold, valueAt } = labelOf(first);
  if (!labelled && !isBold && !BRIEF.includes(role)) return [];
  if (!role && (!labelled || name.split(' ').length > MOST_WORDS[isBold ? 'bold' : 'bare'])) return [];
  if (line.text.length < LONGEST_SHARED_LINE && /[:：]/.test(line.text.slice(valueAt))) {
    for (const match of blanked(line, codeIn(line)).text.matchAll(LATER)) {
      const label = labelOf(match);
      const isParted = /^\s?[|·•]/.test(match[0]);
      const isKnown =
        label.role !== null &&
        (label.isBold || (label.role !== 'detail' && label.role !== 'aim' && /^\P{Ll}/u.test(label.name)));
      if (match.index >= valueAt - 1 && (isParted || isKnown)) labels.push(label);
    }
  }
  return labels.map((label, at) => {
    const value = trimmed(part(line, label.valueAt, labels[at + 1]?.index));
    const whole = { start: line.start + label.nameAt, end: value.end };
    return {
      name: label.name,
      role: label.role,
      form: 'field',
      isBold: label.isBold,
      value,
      more: '',
      bullets: [],
      whole,
    };
  });
}

/** "Planned fix: August 2026" is a target and "Planned fix: a queue" is not, so it takes both the name and the value. */
export function withTargetRole(field: Field, { vocabulary, calendar }: Context): Field {
  if (field.role !== null && field.role !== 'aim' && field.role !== 'detail') return field;
  if (NOT_THE_END.test(field.name) || (field.value.text.length > 20 && !/\d/.test(field.value.text))) return field;
  const name = tokenize(field.name, 100);
  const looksAhead = field.role !== 'detail' && name.some((_, at) => vocabulary.ahead.at(name, at));
  if (!looksAhead && !NAMES_A_REMEDY.test(field.name)) return field;
  const value = bare(part(field.value, 0, 300));
  const date = findTarget(value, calendar);
  if (!date) return field;
  const before = value.text.slice(0, date.at.start - value.start);
  // "Target users: 2000" is a number.
  const isFigure = /^\d{4}$/.test(date.at.text) && !/date|year|time|release|complet/i.test(field.name);
  const opensValue = looksAhead && !isFigure && tokenize(before).length <= MOST_BEFORE_DATE;
  return opensValue || (date.hasYear && BEFORE_DEADLINE.test(before)) ? { ...field, role: 'target' } : field;
}

export const textOf = ({ value, more }: Field): string => [value.text, more].filter(Boolean).join('\n');

/** Fields whose value is a few words. The next line does not continue them. */
export const BRIEF: readonly (Role | null)[] = [
  'id',
  'status',
  'priority',
  'severity',
  'owner',
  'target',
  'milestone',
  'closed',
  'snooze',
  'issue',
  'effort',
];

/** Whether the field gives the item one of its properties. */
export const isProperty = (role: Role | null): boolean =>
  (BRIEF.includes(role) && role !== 'effort') || role === 'exitCriteria' || role === 'dependsOn' || role === 'revisit';
