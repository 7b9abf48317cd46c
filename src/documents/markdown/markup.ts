import type { Nodes } from 'mdast';
import remarkGfm from 'remark-gfm';
import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { inlineSkeletons } from './inline-skeleton.js';
import { memoize } from './memoize.js';
import type { Range } from './span.js';

/** One of remark's inline nodes, other than text. */
export interface Markup extends Range {
  type: Nodes['type'];
  /** What stands between its marks. Empty for HTML. */
  content: Range;
}

/** A bare address reads the same with or without its link. */
const UNUSED = ['protocolAutolink', 'wwwAutolink', 'emailAutolink'];
const processor = unified()
  .use(remarkParse)
  .data('micromarkExtensions', [{ disable: { null: UNUSED } }])
  .use(remarkGfm, { singleTilde: false })
  .freeze();

const rangeOf = ({ position }: Nodes): Range => ({
  start: position?.start.offset ?? 0,
  end: position?.end.offset ?? 0,
});

function contentOf(node: Nodes, skeleton: string): Range {
  const { start, end } = rangeOf(node);
  if (node.type === 'html') return { start: end, end };
  if (node.type === 'link') {
    const last = node.children.at(-1);
    return { start: start + 1, end: last ? rangeOf(last).end : start + 1 };
  }
  const width = node.type === 'inlineCode' ? skeleton.slice(start).search(/[^`]/) : node.type === 'emphasis' ? 1 : 2;
  return { start: start + width, end: end - width };
}

const parseSkeleton = memoize({ count: 5000, length: 1000 }, (skeleton): Markup[] => {
  const flatten = (node: Nodes): Markup[] => {
    const inner = 'children' in node ? node.children.flatMap(flatten) : [];
    if (node.type === 'root' || node.type === 'paragraph' || node.type === 'text') return inner;
    return [{ type: node.type, ...rangeOf(node), content: contentOf(node, skeleton) }, ...inner];
  };
  return flatten(processor.parse(skeleton));
});

/** The markup that remark finds in a line or paragraph, each node before those within it. */
export const markupIn = memoize({ count: 200, length: 4000 }, (text): readonly Markup[] =>
  inlineSkeletons(text).flatMap(({ text: skeleton, offsets }) => {
    // Only a mark's own characters have an exact offset, so each bound is taken from the mark beside it.
    const before = (at: number) => offsets[at] ?? text.length;
    const after = (at: number) => (offsets[at - 1] ?? 0) + 1;
    return parseSkeleton(skeleton).map(({ type, start, end, content }) => ({
      type,
      // A skeleton has no "!", so an image comes back as a link.
      start: before(start) - Number(type === 'link' && text[before(start) - 1] === '!'),
      end: after(end),
      content: { start: after(content.start), end: type === 'html' ? after(end) : before(content.end) },
    }));
  }),
);

/** What an entity such as `&eacute;` stands for. One that HTML does not know stays as it is. */
export const decodeEntity = memoize({ count: 1000, length: 40 }, (entity): string => {
  const [paragraph] = processor.parse(entity).children;
  const [text] = paragraph?.type === 'paragraph' ? paragraph.children : [];
  return text?.type === 'text' ? text.value : entity;
});
