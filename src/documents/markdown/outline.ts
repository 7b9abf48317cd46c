import GithubSlugger from 'github-slugger';
import type { Block, Heading } from './block.js';
import { plain } from './inline.js';
import type { Range, Span } from './span.js';

export interface Section {
  /** Null for the document itself. */
  heading: Heading | null;
  name: string;
  anchor: string | null;
  /** Those before the first subheading. */
  blocks: Block[];
  children: Section[];
}

const BOLD_LINE = /^(?:[^\p{L}*_]{0,12})(\*\*|__)[^*]{2,200}\1(?:[^\p{L}]{0,12}|\s{0,3}[([—–-].{0,80})$/u;
const SUMMARY = /^(?:<details[^<>]{0,40}>\s{0,8})?<summary>/i;

/** Below every real heading. */
export const BOLD_LEVEL = 7;

export const isBoldLine = ({ text }: Span): boolean => BOLD_LINE.test(text) || SUMMARY.test(text);

/** The blocks as a tree of sections, by the levels of their headings. */
export function outlineOf(blocks: readonly Block[]): Section {
  const slugger = new GithubSlugger();
  const root: Section = { heading: null, name: '', anchor: null, blocks: [], children: [] };
  const open = [root];
  let anchor: string | null = null;
  for (const block of blocks) {
    if (block.type !== 'heading') {
      open.at(-1)?.blocks.push(block);
      continue;
    }
    const name = plain(block.text.text.slice(0, 2000));
    if (block.isMarked) anchor = slugger.slug(name) || null;
    const section = { heading: block, name, anchor, blocks: [], children: [] };
    while ((open.at(-1)?.heading?.level ?? 0) >= block.level) open.pop();
    open.at(-1)?.children.push(section);
    open.push(section);
  }
  return root;
}

/** All that stands under a section's heading, its subheadings included. */
export const blocksUnder = ({ blocks, children }: Section): Block[] => [
  ...blocks,
  ...children.flatMap((child) => [...(child.heading ? [child.heading] : []), ...blocksUnder(child)]),
];

/** From its heading to its last words. A rule or comment after those belongs to what comes next. */
export function extentOf(section: Section): Range {
  const last = blocksUnder(section).findLast(({ type }) => type !== 'rule' && type !== 'html') ?? section.heading;
  return { start: section.heading?.start ?? 0, end: last?.end ?? 0 };
}
