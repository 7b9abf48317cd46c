import { type Range, rangeAt, type Span, spanAt } from './span.js';

/** How each dialect opens and closes a comment. */
const SYNTAXES = [
  { dialect: 'HTML', open: /<!--/, close: /-->/g },
  { dialect: 'Obsidian', open: /(?<![^\s>|])%%/, close: /%%(?![\p{L}\p{N}])/gu },
  { dialect: 'MDX, Hugo', open: /\{\{?-? ?\/\*/, close: /\*\/ ?-?\}\}?/g },
  { dialect: 'Liquid', open: /\{%-? ?comment ?-?%\}/, close: /\{%-? ?endcomment ?-?%\}/g },
  { dialect: 'Jinja', open: /\{#-?(?=\s)/, close: /#\}/g },
  { dialect: 'Logseq', open: /#\+BEGIN_COMMENT/, close: /#\+END_COMMENT/g },
  { dialect: 'a link definition', open: /^ {0,3}\[(?:\/\/|comment|_)\]: ?(?:#|<>) /, close: /$/gm },
];
/** A code span is matched only to be passed over. */
const CODE = /(?<!`)(?:``[^\n]{1,400}?``|`[^`\n]{1,400}`)/;
const OPENER = new RegExp([CODE.source, ...SYNTAXES.map(({ open }) => `(${open.source})`)].join('|'), 'gm');
const ANY_OPENER = /<!--|%%|\{[-{ ]{0,3}\/\*|\{[%#]|#\+BEGIN|\]: ?[#<]/;
const NEW_BLOCK = /\n[ \t>]*(?:\n|[#|]|[-*+] |\d{1,9}[.)] )/;
const LONGEST_INLINE = 2000;

/** `%%` may be a title's own text, so a comment that opens within a line must close within that paragraph. */
function isComment(text: string, { start, end }: Range): boolean {
  const opensLine = /(?:^|\n)[ \t>]*$/.test(text.slice(Math.max(0, start - 80), start));
  return opensLine || (end - start <= LONGEST_INLINE && !NEW_BLOCK.test(text.slice(start, end)));
}

/** The closed comments of every dialect that stand outside code, in order. */
export function findComments(text: string, fences: readonly Range[]): Span[] {
  if (!ANY_OPENER.test(text)) return [];
  const comments: Span[] = [];
  // Where each syntax next closes. It is kept, so that many openers with no end do not each search the rest of the text.
  const closers = SYNTAXES.map((): Range => ({ start: -1, end: -1 }));
  OPENER.lastIndex = 0;
  for (let match = OPENER.exec(text); match; match = OPENER.exec(text)) {
    const kind = match.slice(1).findIndex((group) => group !== undefined);
    const [syntax, closer] = [SYNTAXES[kind], closers[kind]];
    if (!syntax || !closer || rangeAt(fences, match.index)) continue;
    if (closer.start < OPENER.lastIndex) {
      syntax.close.lastIndex = OPENER.lastIndex;
      closer.start = syntax.close.exec(text)?.index ?? Infinity;
      closer.end = syntax.close.lastIndex;
    }
    if (closer.start === Infinity || !isComment(text, { start: match.index, end: closer.end })) continue;
    comments.push(spanAt(match.index, text.slice(match.index, closer.end)));
    OPENER.lastIndex = closer.end;
  }
  return comments;
}
