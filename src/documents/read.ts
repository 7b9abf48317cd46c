import { slug } from 'github-slugger';
import type { List, ListItem } from 'mdast';
import remarkFrontmatter from 'remark-frontmatter';
import remarkGfm from 'remark-gfm';
import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { isDay } from '../model/day.js';
import type { Document } from '../model/document.js';
import { type Item, PRIORITIES } from '../model/item.js';
import type { SourceFile } from '../model/source.js';
import type { ReadingOptions } from './options.js';

const processor = unified().use(remarkParse).use(remarkGfm).use(remarkFrontmatter).freeze();

function readChecklist({ path, bytes }: SourceFile): Document {
  const text = new TextDecoder().decode(bytes);
  const source = (node?: Pick<ListItem, 'position'>) =>
    node ? text.slice(node.position?.start.offset, node.position?.end.offset).replaceAll('`', '') : '';
  const bullets = (entry?: ListItem) =>
    entry?.children.find((node): node is List => node.type === 'list')?.children ?? [];
  const items: Item[] = [];
  const seen = new Map<string, number>();
  let heading = '';
  for (const node of processor.parse(text).children) {
    if (node.type === 'heading') heading = source(node).replace(/^#+ /, '');
    if (node.type !== 'list') continue;
    for (const entry of node.children.filter(({ checked }) => typeof checked === 'boolean')) {
      const field = (name: string) => bullets(entry).find((each) => source(each.children[0]).startsWith(`${name}:`));
      const value = (name: string) =>
        source(field(name)?.children[0])
          .slice(name.length + 1)
          .trim();
      const [, id = null, title = ''] =
        /^(?:\[.\] )?(?:\[?([A-Z]+-\d+)\]?:? )?(.*)/.exec(source(entry.children[0])) ?? [];
      const name = id ?? slug(title);
      const count = (seen.get(name) ?? 0) + 1;
      seen.set(name, count);
      items.push({
        key: `${path}#${name}${count > 1 ? `~${count}` : ''}`,
        id,
        title,
        path,
        line: entry.position?.start.line ?? 1,
        status: entry.checked ? 'done' : 'open',
        priority: PRIORITIES.find((each) => each === (value('Priority') || heading)) ?? null,
        owners: value('Owner').split(/, */).filter(Boolean),
        target: isDay(value('Target')) ? value('Target') : null,
        revisitOn: null,
        closedOn: isDay(value('Closed')) ? value('Closed') : null,
        milestone: value('Milestone') || null,
        section: heading ? [heading] : [],
        exitCriteria: bullets(field('Exit criteria')).map((each) => source(each.children[0])),
        dependsOn: [],
        fields: {},
        issue: null,
        body: '',
        anchor: slug(heading) || null,
        revisitWhen: null,
        snoozedUntil: null,
        unknownDependencies: [],
      });
    }
  }
  return { path, items, diagnostics: [], readable: true, reviewOn: null, updatedOn: null };
}

export function readDocuments(files: SourceFile[], _optionsFor?: (path: string) => ReadingOptions): Document[] {
  return files.map(readChecklist);
}
