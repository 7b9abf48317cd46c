import { posix } from 'node:path';
import { groupBy } from '../../model/group.js';
import type { Item } from '../../model/item.js';
import { factsNamed } from '../statements/fact.js';
import { linksIn, plain } from '../text/inline.js';
import { spanAt } from '../text/span.js';
import { idKey, isIdLike, mentionsIn } from '../values/ids.js';
import type { ReadItem } from './build.js';
import { titleKey } from './likeness.js';
import { witnessesOf } from './settle.js';

const REMARK = /\([^()]{0,300}\)|（[^（）]{0,300}）/g;
const BETWEEN = /[,;、，\n]|\s(?:\+|&|and)\s|<br ?\/?>/;
const LONGEST = 2000;

/** The names by which an item may be depended on. A plan's number is in its file's name: `plan-05-cache.md`. */
function namesOf({ item, main: { headline } }: ReadItem): string[] {
  const file = /[\w-]{1,200}\.md\b/i.exec(headline.at.text.slice(0, 500))?.[0];
  const inFile = file && /(?<![a-z\d])\d{1,4}(?![a-z\d])/i.exec(file)?.[0];
  return [
    item.id && `id ${idKey(item.id)}`,
    inFile && `file ${idKey(inFile)}`,
    file && `link ${file}`,
    headline.number && `number ${idKey(headline.number)}`,
    item.id && `serial ${idKey(/\d+$/.exec(item.id)?.[0] ?? '')}`,
    item.issue && `issue ${/\d+$/.exec(item.issue.ref)?.[0]}`,
    item.anchor && headline.at.start > 0 && `link #${item.anchor}`,
    `title ${titleKey(item.title)}`,
  ].filter((name) => typeof name === 'string');
}

/** Fills in `dependsOn` and `unknownDependencies`. An item of the same document comes before one of another. */
export function resolveDependencies(items: readonly ReadItem[]): void {
  const written = (each: ReadItem) => witnessesOf(each).flatMap(({ facts }) => factsNamed(facts, 'dependsOn'));
  const dependents = items.filter((each) => written(each).length > 0);
  if (dependents.length === 0) return;
  const entries = items.flatMap((each) => namesOf(each).map((name) => ({ name, item: each.item })));
  const [here, anywhere] = [
    groupBy(entries, ({ name, item }) => `${item.path} ${name}`),
    groupBy(entries, ({ name }) => name),
  ];
  const only = (found: { item: Item }[] = []) => (found.length === 1 ? found[0]?.item : undefined);

  for (const each of dependents) {
    const { item } = each;
    const near = (...names: string[]) => names.map((name) => only(here.get(`${item.path} ${name}`))).find(Boolean);
    const far = (name: string) => here.get(`${item.path} ${name}`)?.[0].item ?? only(anywhere.get(name));
    const [keys, unknown, prose] = [new Set<string>(), new Set<string>(), new Set<string>()];

    for (const { value } of written(each)) {
      for (const line of value.slice(0, LONGEST).split('\n')) {
        const linked = linksIn(spanAt(0, line)).flatMap(
          ({ url }) => (url.startsWith('#') ? near(`link ${url}`) : far(`link ${posix.basename(url)}`)) ?? [],
        );
        for (const { key } of linked) keys.add(key);
        if (linked.length > 0) continue;
        // What stands in brackets or after a dash is a remark on the dependency.
        const [names = '', ...remarks] = plain(line.replace(/^\s*[-*+]\s/, '')).split(/(?:^|\s)[—–]\s|\s-\s/);
        if (remarks.join(' ').split(' ').length > 3) prose.add(value);
        for (const piece of names
          .split(REMARK)
          .join(' ')
          .split(BETWEEN)
          .map((name) => name.trim())) {
          const titled = far(`title ${titleKey(piece)}`) ?? far(`link ${piece}`);
          const isNumbers = /^(?:\p{L}{1,10} )?#?\d[\d\s./#–-]*$/u.test(piece);
          const mentions = titled
            ? []
            : mentionsIn(piece).filter(({ id }) =>
                /^\d/.test(id) ? isNumbers : isIdLike(id) || far(`id ${idKey(id)}`),
              );
          if (titled) keys.add(titled.key);
          else if (mentions.length === 0 && /\p{L}/u.test(piece)) prose.add(value);
          for (const { id, start } of mentions) {
            const [key, isHashed] = [idKey(id), piece[start - 1] === '#'];
            const found = /^\d/.test(id)
              ? near(
                  ...(isHashed ? [`issue ${key}`] : []),
                  ...['id', 'file', 'number', ...(isHashed ? [] : ['serial'])].map((kind) => `${kind} ${key}`),
                )
              : far(`id ${key}`);
            if (found) keys.add(found.key);
            else if (isHashed || /^\p{L}+ \d/u.test(piece)) prose.add(value);
            else unknown.add(id);
          }
        }
      }
    }
    item.dependsOn = [...keys];
    item.unknownDependencies = [...unknown];
    const field = witnessesOf(each)
      .flatMap(({ fields }) => fields)
      .find(({ role }) => role === 'dependsOn');
    if (prose.size > 0) item.fields[field?.name ?? 'Depends on'] = [...prose].join('\n');
  }
}
