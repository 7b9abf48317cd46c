import { CITED_PREFIXES } from '../vocabulary/marks.js';

/** `TD-D01`, `KI-PR3-001`, `D1`, `T001`, `B2.1`. Letters of either case; callers decide how sure they must be. */
export const ID = String.raw`[A-Za-z][A-Za-z\d]{0,11}(?:[-_‑][A-Za-z\d]{1,12}){0,3}?[-_‑.]?\d{1,6}(?:[.-]\d{1,6}){0,2}[a-z]?(?![A-Za-z\d]|[-_.][A-Za-z\d])`;

const WHOLE = new RegExp(`^${ID}$`);
const LINE_START = new RegExp(String.raw`^[-*+#>|\x60~[\] \t]{0,16}(?:[xX]\] [*\x60[]{0,3})?(${ID})`, 'gm');

export const familyOf = (id: string): string => id.replace(/[\d.]{1,20}[a-z]?$/, '').toUpperCase();

/** Whether the word has the shape of an ID and is not a priority, a quarter, a version or a standard. */
export function isIdLike(word: string): boolean {
  if (!WHOLE.test(word) || /^(?:P[0-4]|Q[1-4])(?:-[PQ]\d|-\d{4})?$/i.test(word)) return false;
  const prefix = /^[a-z]+/i.exec(word)?.[0] ?? '';
  return (
    !CITED_PREFIXES.has(prefix.toUpperCase()) && (prefix === prefix.toUpperCase() || /^[a-z]{1,5}-\w*\d$/i.test(word))
  );
}

export function findIdFamilies(text: string): Set<string> {
  const firsts = new Map<string, string>();
  const families = new Set<string>();
  for (const [, id = ''] of text.matchAll(LINE_START)) {
    const family = familyOf(id);
    if (!firsts.has(family)) firsts.set(family, id);
    else if (firsts.get(family) !== id) families.add(family);
  }
  return families;
}

/** Equal for `TD-007`, `td7` and `TD_07`. */
export const idKey = (id: string): string =>
  (id.toUpperCase().match(/\p{L}+|\d+/gu) ?? [id]).map((piece) => piece.replace(/^0+(?=\d)/, '')).join('-');

const RUN_MEMBER = new RegExp(String.raw`(?<![A-Za-z\d-])(?:${ID}|\d{1,6}(?:\.\d{1,3})?(?![\w-]))`, 'g');
const RANGE = /^\s{0,4}(?:[~–〜]|-|\.{2,3}|…|to|through|thru)\s{0,4}$/i;
const LONGEST_RANGE = 500;

export interface Mention {
  id: string;
  start: number;
  end: number;
}

/** The IDs and bare numbers in text without markup, with `D1–D5` spelled out. */
export function mentionsIn(text: string): Mention[] {
  // In `D1-D5` the hyphen is a dash, though `KI-PR3-001` is one ID.
  const dashed = text.replace(/\b([A-Z]{1,8}-?)(\d{1,6})-(?=\1\d)/g, '$1$2–');
  const mentions: Mention[] = [];
  for (const { 0: id, index: start } of dashed.matchAll(RUN_MEMBER)) {
    const previous = mentions.at(-1);
    const end = start + id.length;
    const [, prefix = '', first = ''] = /^(.*?)(\d{1,6})$/.exec(previous?.id ?? '') ?? [];
    const last = Number(id.startsWith(prefix) ? id.slice(prefix.length) : id);
    const count = last - Number(first);
    if (previous && first && count > 0 && count <= LONGEST_RANGE && RANGE.test(dashed.slice(previous.end, start))) {
      for (let number = Number(first) + 1; number <= last; number++) {
        mentions.push({ id: prefix + String(number).padStart(first.length, '0'), start: previous.end, end });
      }
    } else mentions.push({ id, start, end });
  }
  return mentions;
}
