import type { Nodes } from 'mdast';
import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { isCheapToParse } from '../parse-cost.js';

const parser = unified().use(remarkParse).freeze();

/** A change can uncover more: what an HTML block held is text once its tags are escaped. */
const MOST_PASSES = 8;

const IN_LINEAR = /^https?:\/\/(?:www\.)?linear\.app\/[^/]+\/./i;
const ADDRESS = /https?:\/\/[^\s<>`]{0,2000}[^\s<>`.,;:!?)\]*_\\]/.source;
const FILE_NAME = /(?<![\w./-])[a-z\d][\w./-]{0,200}\.(?:md|py)\b/.source;

const HANDLE = /(?<![\w./@-])@(?:(?!https?:)[\w./-]){1,200}(?<=[a-z\d])/.source;

/** Without these, and with its backticks in pairs on each line, a text has no code but spans, and no link to undo. */
const NEEDS_PARSE = /[<\\\t]|``|~~~| {4}|linear\.app|\]:|\]\((?!https?:[^\s()`]{1,2000}\))/i;

const isPlain = (markdown: string): boolean =>
  !NEEDS_PARSE.test(markdown) && markdown.split('\n').every((line) => line.split('`').length % 2 === 1);

interface TextReplacement {
  start: number;
  end: number;
  text: string;
}

/**
 * Makes Markdown that Linear leaves as text. It would turn an issue's key or address into a cross-link, a profile's
 * address into a mention and `notes.md` into a link, so those become code, and `@name` for good measure. It may drop
 * HTML, so tags are escaped and comments go. Every other byte stays.
 */
export function linearDefuser(teamKeys: readonly string[]): (markdown: string) => string {
  const keys = teamKeys.map((key) => key.replace(/\W/g, '\\$&')).join('|');
  const key = `(?<![a-z\\d])(?:${keys})\\\\?-\\d+(?![a-z\\d])`;
  const tokens = new RegExp(
    `\\\\[^a-z\\d\\s]|(${ADDRESS})|(${HANDLE}|${FILE_NAME}|${key})|(\`|\\\\(?=[a-z\\d]))`,
    'gi',
  );
  const hazard = new RegExp(`<|linear\\.app|${key}|${HANDLE}|${FILE_NAME}(?!\`)`, 'i');

  function textOf(markdown: string, start: number, end: number): string {
    const replace = (whole: string, address?: string, word?: string, mark?: string, offset = 0) => {
      // A stray backtick or backslash would pair with the backticks that are added.
      if (mark) return `\\${mark}`;
      if (!word && !IN_LINEAR.test(address ?? '')) return whole;
      const gapAt = (at: number) => (markdown[start + at] === '`' ? ' ' : '');
      return `${gapAt(offset - 1)}\`${whole.replaceAll('\\', '')}\`${gapAt(offset + whole.length)}`;
    };
    return markdown.slice(start, end).replace(tokens, replace);
  }

  function splicesIn(node: Nodes, markdown: string): TextReplacement[] {
    const [start, end] = [node.position?.start.offset ?? 0, node.position?.end.offset ?? 0];
    const source = markdown.slice(start, end);
    const becomes = (text: string) => (text === source ? [] : [{ start, end, text }]);
    if (node.type === 'text') return becomes(textOf(markdown, start, end));
    if (node.type === 'html') return becomes(source.replace(/<!--[\s\S]{0,5000}?-->/g, '').replace(/\\?</g, '\\<'));
    if (node.type === 'definition') return IN_LINEAR.test(node.url) ? becomes(`\\${source}`) : [];
    if (node.type === 'link') {
      const isAutolink = source.startsWith('<');
      const label = markdown.slice(start + 1, node.children.at(-1)?.position?.end.offset ?? start + 1);
      if (IN_LINEAR.test(node.url)) return becomes(isAutolink ? node.url : `${label} (${node.url})`);
      if (isAutolink) return [];
    }
    return 'children' in node ? node.children.flatMap((child) => splicesIn(child, markdown)) : [];
  }

  /** With no parse: nothing is left that could be a link, a tag or the author's code span. */
  function asText(markdown: string): string {
    const escaped = markdown.replace(/\\[\s\S]|([<[])/g, (whole, mark?: string) => (mark ? `\\${mark}` : whole));
    return textOf(escaped, 0, escaped.length);
  }

  return (given) => {
    // Parsing takes milliseconds, and each item's text comes through here every night.
    if (isPlain(given)) {
      return given.replace(/`[^`]*`|([^`]+)/g, (whole, prose: string | undefined, at: number) =>
        prose === undefined ? whole : textOf(given, at, at + prose.length),
      );
    }
    let markdown = given;
    for (let pass = 0; pass < MOST_PASSES && hazard.test(markdown); pass++) {
      if (!isCheapToParse(markdown)) return asText(markdown);
      const before = markdown;
      const splices = splicesIn(parser.parse(before), before);
      if (splices.length === 0) break;
      const pieces = splices.map(({ start, text }, at) => before.slice(splices[at - 1]?.end ?? 0, start) + text);
      markdown = (pieces.join('') + before.slice(splices.at(-1)?.end)).trim();
    }
    return markdown;
  };
}
