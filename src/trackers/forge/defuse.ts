import type { Nodes } from 'mdast';
import remarkGfm from 'remark-gfm';
import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { BREAK } from '../../model/defuse.js';
import { isCheapToParse } from '../parse-cost.js';

const OUR_COMMENT = /<!-- debtsync(?=:)/g;
/** A line without any of these holds no code and no address. */
const SYNTAX = /[`<]|:\/\/|www\.|\][(:]|^[\s>]*(?: {4}|\t)/;
const ATTRIBUTE = /(?<=\s(?:href|src)=")[^"<>\s]*(?="[^<>]*>)/g;

const markdown = unified().use(remarkParse).use(remarkGfm).freeze();

/** What makes one server notify a person or leave a trace on an issue. */
export interface Dialect {
  /** For text in which nothing is code, such as a title. */
  defuseText: (text: string) => string;
  /** For a link's target, which must go on working. */
  defuseAddresses: (text: string) => string;
  /** Whether the server may see code where remark does not, or the reverse. All of it is then taken for text. */
  readsCodeOtherwise?: (markdown: string) => boolean;
}

interface ProtectedRange {
  kind: 'code' | 'address';
  start: number;
  end: number;
}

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
export function defuseMarkdown(source: string, dialect: Dialect): string {
  const { defuseText, defuseAddresses, readsCodeOtherwise } = dialect;
  const text = source.replace(OUR_COMMENT, `$&${BREAK}`);
  const hazards = text.split('\n').filter((line) => defuseText(line) !== line);
  if (hazards.length === 0) return text;
  // Parsing is slow, and the usual hazard is an owner's name on a line with no code or address.
  const mayHaveCode = /```|~~~/.test(text) || hazards.some((line) => SYNTAX.test(line));
  if (!mayHaveCode || readsCodeOtherwise?.(text) || !isCheapToParse(text)) return defuseText(text);
  let [result, done] = ['', 0];
  for (const { kind, start, end } of spansIn(markdown.parse(text))) {
    const span = text.slice(start, end);
    result += defuseText(text.slice(done, start)) + (kind === 'code' ? span : defuseAddresses(span));
    done = end;
  }
  return result + defuseText(text.slice(done));
}
