import type { Context } from '../context.js';
import { plain } from '../markdown/inline.js';
import { isPlaceholder } from './placeholder.js';

export const HANDLE = String.raw`@[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}_./-]{0,60}[\p{L}\p{M}\p{N}])?`;
const HANDLES = new RegExp(String.raw`(?<![\p{L}\p{N}])${HANDLE}`, 'gu');
const ASIDE = /[(（][^()（）]{0,200}[)）]/g;
const BETWEEN = /[,;、，]|\s(?:[/&+]|and|y|et|und|и)\s/;
const MOST_WORDS = 6;

/** Handles, names and teams, as written. What stands in brackets or after a dash is a remark. */
export function ownersOf(markdown: string, context: Context): string[] {
  const text = plain(markdown.slice(0, 1000).replace(/<br ?\/?>/gi, ',')).replace(/\.$/, '');
  if (isPlaceholder(text, context)) return [];
  const [names = ''] = text.split(/\s[—–-]\s/);
  const owners = names
    .replace(ASIDE, (aside) => aside.match(HANDLES)?.join(' ') ?? '')
    .split(BETWEEN)
    .flatMap((name) => name.match(HANDLES) ?? name.trim())
    .filter((name) => !isPlaceholder(name, context) && name.split(' ').length <= MOST_WORDS && !/^[[<{]/.test(name));
  return [...new Set(owners)];
}
