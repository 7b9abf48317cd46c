import type { Nodes } from 'mdast';
import remarkGfm from 'remark-gfm';
import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { BREAK, defuseMentions } from '../../model/defuse.js';
import { isCheapToParse } from '../parse-cost.js';

const ISSUE_URL =
  /(https?:\/\/|\/\/|\b(?=www\.))([\w.:-]{1,260})(\/[\w.-]+\/[\w.-]+\/(?:issues|pull|discussions)\/)(\d)/gi;
const OUR_COMMENT = /<!-- debtsync(?=:)/g;
/** A line without any of these holds no code and no address. */
const SYNTAX = /[`<]|:\/\/|www\.|\][(:]|^[\s>]*(?: {4}|\t)/;
const ATTRIBUTE = /(?<=\s(?:href|src)=")[^"<>\s]*(?="[^<>]*>)/g;

const markdown = unified().use(remarkParse).use(remarkGfm).freeze();

interface ProtectedRange {
  kind: 'code' | 'address';
  start: number;
  end: number;
}

/** The link still works, and leaves no trace on the issue that it leads to. */
function defuseAddresses(text: string, host: string): string {
  return text.replace(ISSUE_URL, (whole, scheme: string, linked: string, path: string, digit: string) => {
    if (/^(www\.)?github\.com$/i.test(linked)) return `${scheme || 'https://'}redirect.github.com${path}${digit}`;
    // Only github.com has a redirecting host. Elsewhere, an escaped digit hides the number from the link scanner.
    return linked.toLowerCase() === host ? `${scheme}${linked}${path}%3${digit}` : whole;
  });
}

/** Text in which nothing is code, such as a title. `host` is that of the GitHub which will show it. */
export const defuseText = (text: string, host: string): string => defuseMentions(defuseAddresses(text, host));

/** Where a zero-width space would do harm and is not needed, in order. */
function spansIn(node: Nodes): ProtectedRange[] {
  const [start, end] = [node.position?.start.offset, node.position?.end.offset];
  const inner = 'children' in node ? node.children.flatMap(spansIn) : [];
  if (start === undefined || end === undefined) return inner;
  switch (node.type) {
    case 'code':
    case 'inlineCode':
      return [{ kind: 'code', start, end }];
    case 'image':
    case 'definition':
      return [{ kind: 'address', start, end }];
    case 'link': {
      const label = node.children.at(-1);
      const isBare = label?.type === 'text' && node.children.length === 1 && node.url.endsWith(label.value);
      const labelEnd = label?.position?.end.offset ?? start;
      if (isBare && end - labelEnd <= 1) return [{ kind: 'address', start, end }];
      return [...inner, { kind: 'address', start: labelEnd, end }];
    }
    case 'html':
      // Inside a list or quote, the node's value lacks the indentation and no longer lines up with the source.
      if (node.value.length !== end - start) return [];
      return Array.from(node.value.matchAll(ATTRIBUTE), ({ 0: address, index }) => ({
        kind: 'address',
        start: start + index,
        end: start + index + address.length,
      }));
    default:
      return inner;
  }
}

/** Markdown that pings nobody, links back from no issue and holds no comment of ours. Code stays as it is, where it can be found. */
export function defuseMarkdown(source: string, host: string): string {
  const text = source.replace(OUR_COMMENT, `$&${BREAK}`);
  const hazards = text.split('\n').filter((line) => defuseText(line, host) !== line);
  if (hazards.length === 0) return text;
  // Parsing is slow, and the usual hazard is an owner's name on a line with no code or address.
  const mayHaveCode = /```|~~~/.test(text) || hazards.some((line) => SYNTAX.test(line));
  if (!mayHaveCode || !isCheapToParse(text)) return defuseText(text, host);
  let [result, done] = ['', 0];
  for (const { kind, start, end } of spansIn(markdown.parse(text))) {
    const span = text.slice(start, end);
    result += defuseText(text.slice(done, start), host) + (kind === 'code' ? span : defuseAddresses(span, host));
    done = end;
  }
  return result + defuseText(text.slice(done), host);
}
