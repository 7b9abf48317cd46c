import { posix } from 'node:path';
import { groupBy } from '../../model/group.js';
import type { Item } from '../../model/item.js';
import { factsNamed } from '../fields/fact.js';
import { idKey, isIdLike, mentionsIn } from '../fields/ids.js';
import { linksIn, plain } from '../markdown/inline.js';
import { spanAt } from '../markdown/span.js';
import type { ReadItem } from './build.js';
import { titleKey } from './likeness.js';
import { occurrencesOf } from './settle.js';

const ASIDE = /\([^()]{0,300}\)|（[^（）]{0,300}）/g;
const BEFORE_REMARK = /(?:^|\s)[—–]\s|\s-\s/;
const BETWEEN = /[,;、，]|\s(?:\+|&|and)\s/;
/** `05`, `#3`, `Task 2`: elsewhere, a number is only part of the prose. */
const ONLY_NUMBERS = /^(?:\p{L}{1,10} )?#?\d[\d\s./#–-]*$/u;
const LONGEST = 2000;

/** An item, a name that should be an item's and is not, or words about something else. */
type Dependency = { item: Item } | { unknown: string } | 'prose';

/** The names by which an item may be depended on. A plan's number is in its file's name: `plan-05-cache.md`. */
function namesOf({ item, main: { headline, shape, group }, settled }: ReadItem): string[] {
  const file = /[\w-]{1,200}\.md\b/i.exec(headline.at.text.slice(0, 500))?.[0];
  const inFile = file && /(?<![a-z\d])\d{1,4}(?![a-z\d])/i.exec(file)?.[0];
  return [
    item.id && `id ${idKey(item.id)}`,
    settled.alias && `alias ${settled.alias.value}`,
    item.id && group.make === 'file' && `whole file ${idKey(/[\d.]*$/.exec(item.id)?.[0] ?? '')}`,
    group.make === 'file' && `link ${posix.basename(item.path)}`,
    inFile && `file ${idKey(inFile)}`,
    file && `link ${file}`,
    headline.number && `number ${idKey(headline.number)}`,
    item.id && `serial ${idKey(/\d+$/.exec(item.id)?.[0] ?? '')}`,
    item.issue && `issue ${/\d+$/.exec(item.issue.ref)?.[0]}`,
    shape === 'headings' && `link #${item.anchor}`,
    `title ${titleKey(item.title)}`,
  ].filter((name) => typeof name === 'string');
}

/** A project's items by name. One of the same document comes before one of another, and a shared name finds none. */
class ItemsByName {
  readonly #byDocument: Map<string, { item: Item }[]>;
  readonly #byName: Map<string, { item: Item }[]>;

  constructor(items: readonly ReadItem[]) {
    const entries = items.flatMap((each) => namesOf(each).map((name) => ({ name, item: each.item })));
    this.#byDocument = groupBy(entries, ({ name, item }) => `${item.path} ${name}`);
    this.#byName = groupBy(entries, ({ name }) => name);
  }

  within(path: string, name: string): { item: Item } | undefined {
    const [only, second] = this.#byDocument.get(`${path} ${name}`) ?? [];
    return second ? undefined : only;
  }

  anywhere(path: string, name: string): { item: Item } | undefined {
    const [only, second] = this.#byName.get(name) ?? [];
    return this.#byDocument.get(`${path} ${name}`)?.[0] ?? (second ? undefined : only);
  }
}

function resolveName(name: string, path: string, byName: ItemsByName): Dependency[] {
  const titled = [`alias ${name}`, `title ${titleKey(name)}`, `link ${name}`]
    .map((each) => byName.anywhere(path, each))
    .find(Boolean);
  if (titled) return [titled];
  const found = mentionsIn(name).flatMap(({ id, start }): Dependency[] => {
    if (/^\D/.test(id)) return [byName.anywhere(path, `id ${idKey(id)}`) ?? (isIdLike(id) ? { unknown: id } : 'prose')];
    if (!ONLY_NUMBERS.test(name)) return [];
    // `#4` and `Phase 2` may well be an issue or a section, so not finding them is no fault.
    const isHashed = name[start - 1] === '#';
    const kinds = isHashed ? ['issue', 'id', 'file', 'number'] : ['id', 'file', 'number', 'serial'];
    const numbered =
      kinds.map((kind) => byName.within(path, `${kind} ${idKey(id)}`)).find(Boolean) ??
      (isHashed ? undefined : byName.anywhere(path, `whole file ${idKey(id)}`));
    return [numbered ?? (isHashed || /^\p{L}/u.test(name) ? 'prose' : { unknown: id })];
  });
  return found.length === 0 && /\p{L}/u.test(name) ? ['prose'] : found;
}

function resolveLine(line: string, path: string, byName: ItemsByName): Dependency[] {
  const follow = ({ url }: { url: string }) =>
    url.startsWith('#') ? byName.within(path, `link ${url}`) : byName.anywhere(path, `link ${posix.basename(url)}`);
  const linked = linksIn(spanAt(0, line)).flatMap((link) => follow(link) ?? []);
  if (linked.length > 0) return linked;
  const [names = '', ...remarks] = plain(line.replace(/^\s*[-*+]\s/, '')).split(BEFORE_REMARK);
  const resolved = names
    .replace(ASIDE, ' ')
    .split(BETWEEN)
    .flatMap((name) => resolveName(name.trim(), path, byName));
  return remarks.join(' ').split(' ').length > 3 ? [...resolved, 'prose'] : resolved;
}

/** Fills in `dependsOn` and `unknownDependencies`. A value that says more than those do is also kept as a field. */
export function resolveDependencies(items: readonly ReadItem[]): void {
  let byName: ItemsByName | undefined;
  for (const read of items) {
    const { item } = read;
    const occurrences = occurrencesOf(read);
    const values = new Set(
      occurrences.flatMap(({ facts }) => factsNamed(facts, 'dependsOn').map(({ value }) => value)),
    );
    if (values.size === 0) continue;
    const known = (byName ??= new ItemsByName(items));
    const text = [...values].join('\n');
    const resolved = text
      .slice(0, LONGEST)
      .split(/\n|<br ?\/?>/)
      .flatMap((line) => resolveLine(line, item.path, known));
    const named = resolved.filter((each) => each !== 'prose');
    item.dependsOn = [...new Set(named.flatMap((each) => ('item' in each ? each.item.key : [])))];
    item.unknownDependencies = [...new Set(named.flatMap((each) => ('unknown' in each ? each.unknown : [])))];
    const field = occurrences.flatMap(({ fields }) => fields).find(({ role }) => role === 'dependsOn');
    if (named.length < resolved.length) item.fields[field?.name ?? 'Depends on'] = text;
  }
}
