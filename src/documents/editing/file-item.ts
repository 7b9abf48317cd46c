import { stringify } from 'yaml';
import type { ItemEdit } from '../../model/document.js';
import { factsNamed, has } from '../fields/fact.js';
import type { ReadItem } from '../items/build.js';
import { pathOverrules } from '../items/settle.js';
import { readFrontMatter } from '../markdown/front-matter.js';
import { nameFor } from './fields.js';
import type { HouseStyle } from './house-style.js';
import { statusWords } from './spelling.js';
import { insert, replace, type Splice } from './splice.js';

type NewValues = ItemEdit['set'];

/** Why no change to the text of a file that is one item can make this edit, if so. */
export function fileObstacle({ main }: ReadItem, { set, remove }: ItemEdit): string | null {
  if (remove) return 'it is a whole file, so delete the file';
  const [said] = factsNamed(main.place.facts, 'status');
  if (said?.form !== 'path' || !set.status || set.status === said.value) return null;
  const isWritten = factsNamed(main.facts, 'status').some(({ form }) => form !== 'implied');
  if (isWritten && !pathOverrules(said.value, set.status)) return null;
  const wanted = set.status.replace('_', ' ');
  return said.at.text.endsWith('/')
    ? `its status comes from the folder ${said.at.text}, so move the file to where ${wanted} items are kept`
    : `its status comes from the file's name, so rename ${said.at.text} to say ${wanted}`;
}

/**
 * Writes owners, which YAML needs quoted, and each value that the file does not give yet into its front matter.
 * The `rest` are rewritten where they stand, as in any document.
 */
export function editFrontMatter(
  { main }: ReadItem,
  set: NewValues,
  style: HouseStyle,
): { splices: Splice[]; rest: NewValues } {
  const { page } = style.context;
  const matter = readFrontMatter(page);
  const [splices, rest]: [Splice[], NewValues] = [[], { ...set }];
  if (matter.fields.length === 0) return { splices, rest };
  const fence = page.line(matter.nextLine - 1);
  const sign = fence.text === '+++' ? ' = ' : ': ';
  const scalar = (text: string) =>
    fence.text === '+++' ? JSON.stringify(text) : stringify(text, { lineWidth: 0 }).trimEnd();

  for (const name of ['status', 'priority', 'target', 'owners'] as const) {
    const value = name === 'status' && set.status ? statusWords(set.status, 'status', style) : set[name];
    const role = name === 'owners' ? 'owner' : name;
    const field = main.fields.find((each) => each.role === role);
    const own = matter.fields.find(({ whole }) => whole.start === field?.whole.start);
    const isElsewhere = own ? name !== 'owners' && own.values.length > 0 : field !== undefined || has(main.facts, name);
    if (value === undefined || isElsewhere) continue;
    const members = [value].flat().map(scalar);
    const text = own?.isList || members.length !== 1 ? `[${members.join(', ')}]` : members[0];
    const line = `${own?.name ?? nameFor(role, 'name', style)}${sign}${text}`;
    splices.push(own ? replace(own.whole, line) : insert(fence.start, line + style.newline));
    delete rest[name];
  }
  return { splices, rest };
}
