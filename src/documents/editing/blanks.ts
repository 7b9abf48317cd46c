import type { Context } from '../context.js';
import type { Candidate } from '../fields/candidate.js';
import { roleOf, textOf } from '../fields/field.js';
import { isPlaceholder } from '../fields/placeholder.js';
import { plain } from '../markdown/inline.js';
import { part, type Span } from '../markdown/span.js';
import type { Role } from '../vocabulary/language.js';

const TAG = /(?<=^|[\s([])(\p{L}+(?: \p{L}+)?)[:：] ?([^\s,;)\]]+)/dgu;
/** It says that there is to be no value, not that there is none yet. */
const NEVER = /^(?:n\/?a|not applicable)\b/i;

const isBlank = (text: string, context: Context): boolean => isPlaceholder(text, context) && !NEVER.test(text);

/** The `TBD` of `(owner: TBD)` in the title's line. */
export function blankTagOf({ headline: { at } }: Candidate, role: Role, context: Context): Span | undefined {
  for (const { 1: label = '', 2: value = '', indices } of at.text.matchAll(TAG)) {
    const names = [label, label.split(' ').at(-1) ?? ''];
    const [start, end] = indices?.[2] ?? [];
    if (names.some((name) => roleOf(name, context) === role) && isBlank(value, context))
      return part(at, start ?? 0, end);
  }
  return undefined;
}

/** Whether the item keeps a place for the value, with `TBD` or nothing in it. */
export const hasBlank = (candidate: Candidate, role: Role, context: Context): boolean =>
  candidate.fields.some((field) => field.role === role && isBlank(plain(textOf(field)), context)) ||
  blankTagOf(candidate, role, context) !== undefined;
