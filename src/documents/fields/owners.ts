import type { Context } from '../context.js';
import { plain } from '../markdown/inline.js';
import { CODE_NAME, NAMES_PACKAGES, NOBODY, PROSE, TEAM_NAME } from '../vocabulary/cues.js';
import { isPlaceholder } from './placeholder.js';

export const HANDLE = String.raw`@[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}_./-]{0,60}[\p{L}\p{M}\p{N}])?`;
const HANDLES = new RegExp(String.raw`(?<![\p{L}\p{N}])${HANDLE}`, 'gu');
const ASIDE = /[(（][^()（）]{0,200}[)）]/g;
/** An emoji, the brackets of a wiki link, or the address after a name. */
const DECORATION = /[\p{Extended_Pictographic}\ufe0f]|\[\[|\]\]|(?<=\p{L}) <[^<>\s]{1,80}@[^<>\s]{1,80}>/gu;
const BEFORE_REMARK = /\s[—–-](?:\s|$)|(?<=\p{Ll}{3})\.\s/u;
const BETWEEN = /[,;、，]|\s(?:[/&+]|and|y|et|und|и)\s/;
/** `Ana/Bo` and `QA+Design` are two, where `CI/CD` and `C++` are one. */
const JOINED = /(?<=\p{L})\+(?=\p{L})|(?<=[^\P{L}A-Z]{2})\/(?=\p{L})|(?<=\p{L})\/(?=\p{Lu}\p{Ll})/u;
const MOST_WORDS = 6;

/** Whether a handle that nothing calls an owner is a package, a decorator or a directive. */
export const isCodeName = (handle: string, line: string): boolean =>
  CODE_NAME.test(handle) || (handle.includes('/') && !TEAM_NAME.test(handle) && NAMES_PACKAGES.test(line));

/** Handles, names and teams, as written. What stands in brackets or after a dash is a remark. */
export function ownersOf(markdown: string, context: Context): string[] {
  const text = plain(
    markdown
      .slice(0, 1000)
      .replace(/<br ?\/?>/gi, ',')
      .replace(DECORATION, ''),
  ).replace(/\.$/, '');
  const [names = ''] = text.split(BEFORE_REMARK);
  if (isPlaceholder(text, context)) return [];
  const pieces = names.replace(ASIDE, (aside) => ` ${aside.match(HANDLES)?.join(' ') ?? ''}`).split(BETWEEN);
  const isProse = PROSE.test(pieces[0] ?? '');
  const isName = (name: string) =>
    !isPlaceholder(name, context) &&
    !NOBODY.test(name) &&
    context.vocabulary.statuses.exactly(name.replace(/^@.*/, '')) === undefined &&
    name.split(' ').length <= MOST_WORDS;
  const owners = pieces.flatMap((piece) => piece.match(HANDLES) ?? (isProse ? [] : piece.split(JOINED)));
  return [...new Set(owners.map((name) => name.trim()).filter(isName))];
}
