import { isDeepStrictEqual } from 'node:util';
import type { Addition, TrackerValues } from '../model/document.js';
import { isFinished } from '../model/item.js';
import type { SourceFile } from '../model/source.js';
import { decodeText } from '../model/text.js';
import { editDocument } from './edit.js';
import { HouseStyle } from './editing/house-style.js';
import { fileLike, pathLike } from './editing/new-file.js';
import { linesLike, type NewItem } from './editing/new-item.js';
import { afterSiblings, headerOf, inSection, isSectionNamed, neighboursIn, siblingsOf } from './editing/placement.js';
import { applySplices, type Splice } from './editing/splice.js';
import { summaryOf, titleWordings } from './editing/untrusted-text.js';
import { verify } from './editing/verify.js';
import type { Candidate } from './fields/candidate.js';
import { familyOf, idKey, mentionsIn } from './fields/ids.js';
import type { ReadItem } from './items/build.js';
import { plain } from './markdown/inline.js';
import type { ReadingOptions } from './options.js';
import { type Reading, readFile, readText } from './pipeline.js';

export interface AddOptions {
  reading: ReadingOptions;
  /** Part of the name of the heading to write it under. */
  section?: string | undefined;
  /** Those of the whole project. */
  usedIds: readonly string[];
}

/** The file that now has the item: the given one, or a new one beside it if that is a single item. */
export type Added = { file: SourceFile; id: string | null; title: string } | { refused: string };

/** One way to put a new item in. It gives the file that has the item, or null. */
interface Layout {
  model: ReadItem | null;
  write(item: Omit<NewItem, 'number'>): { path: string; text: string } | null;
}

/** An item as it was written, and read back. */
interface Trial {
  path: string;
  text: string;
  read: ReadItem;
}

const MOST_NEIGHBOURS = 3;
const HARMLESS = { title: 'Simplify the example module', summary: 'It has grown hard to change.' };
const LAST_NUMBER = /\d+(?=\D?$)/;

/** The ID after the highest of its family. One that the text mentions may be that of an item which has left. */
function nextId(like: string, usedIds: readonly string[], text: string): string | null {
  const [digits] = LAST_NUMBER.exec(like) ?? [];
  if (!digits) return null;
  const stemOf = (id: string) => idKey(id.replace(/\d+\D?$/, ''));
  const family = [like, ...usedIds].filter((id) => familyOf(id) === familyOf(like) && stemOf(id) === stemOf(like));
  const mentioned = new Set(mentionsIn(familyOf(like) === '' ? '' : text).map(({ id }) => idKey(id)));
  const highest = family.reduce((most, id) => Math.max(most, Number(LAST_NUMBER.exec(id)?.[0] ?? 0)), 0);
  for (let number = highest + 1; ; number++) {
    const id = like.replace(/\d+\D?$/, String(number).padStart(digits.length, '0'));
    if (!mentioned.has(idKey(id))) return id;
  }
}

function layoutsOf(before: Reading, addition: Addition, section: string | undefined, style: HouseStyle): Layout[] {
  const { path, isItem } = before.document;
  const [only] = before.items;
  if (isItem && only) {
    const write: Layout['write'] = (values) => {
      const item = { ...values, number: 1 };
      return { path: pathLike(path, item), text: fileLike(only.main, item, style).join(style.newline) };
    };
    return [{ model: only, write }];
  }
  const candidates = before.items.flatMap(({ main, repeats }) => [main, ...repeats.map((each) => each.candidate)]);
  const numberAfter = ({ shape }: Candidate, siblings: readonly Candidate[]) => {
    const numbers = candidates.flatMap(
      (each) => (each.shape === shape && Number(each.headline.number?.match(/\d+$/))) || [],
    );
    const markers = siblings.map(({ extent }) =>
      Number(/^(\d+)[.)] /.exec(style.context.page.span(extent).text)?.[1] ?? 0),
    );
    return [...numbers, ...markers].reduce((most, number) => Math.max(most, number), siblings.length) + 1;
  };
  const layout = (model: ReadItem | null, splicesOf: (item: Omit<NewItem, 'number'>) => Splice[]): Layout => ({
    model,
    write(item) {
      const text = applySplices(style.text, splicesOf(item));
      return text === null ? null : { path, text };
    },
  });
  const beside = (model: ReadItem, places: readonly Candidate[]) =>
    layout(model, (item) =>
      places.flatMap((place) => {
        const siblings = siblingsOf(place, candidates);
        return afterSiblings(
          siblings,
          linesLike(place, { ...item, number: numberAfter(place, siblings) }, style),
          style,
        );
      }),
    );
  const apart = (model: ReadItem, heading: string | undefined) =>
    layout(model, (item) => {
      const header = model.main.shape === 'table' ? headerOf(model.main, style) : [];
      return inSection(heading, [...header, ...linesLike(model.main, { ...item, number: 1 }, style)], style);
    });
  const asCheckbox = (heading: string | undefined) =>
    layout(null, ({ title, ref }) => inSection(heading, [`- [ ] ${title}`, `  - Issue: ${ref}`], style));

  const bestOf = (items: readonly ReadItem[]) =>
    neighboursIn(items, addition.values.priority).slice(0, MOST_NEIGHBOURS);
  const inside = before.items.filter(
    ({ item }) => !section || item.section.some((name) => isSectionNamed(name, section)),
  );
  const neighbours = bestOf(inside);
  if (neighbours.length === 0) {
    // With only finished or ignored sections, the end of the document is in one of them.
    const heading = section ?? (before.items.length > 0 || before.document.leftOut?.length ? 'Open' : undefined);
    const models =
      before.items.length > 0 && bestOf(before.items).length === 0 ? before.items.slice(-1) : bestOf(before.items);
    return [...models.map((model) => apart(model, heading)), asCheckbox(heading)];
  }
  return neighbours.flatMap((model) => {
    // A summary table that lists every item gets a row too.
    const rows = model.repeats.flatMap(({ candidate }) => (candidate.shape === 'table' ? candidate : []));
    return [...(rows.length > 0 ? [beside(model, [model.main, ...rows])] : []), beside(model, [model.main])];
  });
}

/** The new item, if it is open and names its issue, and all else in the document reads as it did. */
function addedIn(after: Reading, before: Reading, ref: string): ReadItem | null {
  const [read, second] = after.items.filter(({ item }) => item.issue?.ref === ref);
  if (!read || second || isFinished(read.item.status) || !after.document.readable) return null;
  if (before.document.isItem) {
    return after.document.isItem && after.items.length === 1 && after.document.diagnostics.length === 0 ? read : null;
  }
  const { hasSideEffects } = verify(before, { ...after, items: after.items.filter((each) => each !== read) }, []);
  const outline = ({ document, context }: Reading) => [
    document.reviewOn,
    document.updatedOn,
    document.leftOut?.length,
    context?.page.comments.length,
    context?.page.fences.length,
  ];
  return hasSideEffects || !isDeepStrictEqual(outline(before), outline(after)) ? null : read;
}

/** All of an item but its words. */
const propertiesOf = ({ item }: ReadItem) => ({
  ...item,
  key: '',
  path: '',
  title: '',
  body: '',
  anchor: null,
  lastLine: 0,
  sure: true,
  fields: Object.keys(item.fields),
});

/** The issue's words count as text only if the item reads just as it does with harmless words in their place. */
function wordedIn(layout: Layout, addition: Addition, before: Reading, options: AddOptions): Trial | null {
  const { ref } = addition;
  const like = layout.model?.item.id;
  const usedIds = [...options.usedIds, ...before.items.flatMap(({ item }) => item.id ?? [])];
  const id = like ? nextId(like, usedIds, before.context?.page.text ?? '') : null;
  const attempt = (title: string, summary: string): Trial | null => {
    const written = layout.write({ id, title, summary, ref });
    const read = written && addedIn(readText(written.path, written.text, options.reading), before, ref);
    const isAsWritten = read?.item.title === plain(title) && idKey(read.item.id ?? '') === idKey(id ?? '');
    return written && read && isAsWritten ? { ...written, read } : null;
  };
  const isLike = (trial: Trial | null, harmless: Trial | null) =>
    trial && harmless && isDeepStrictEqual(propertiesOf(trial.read), propertiesOf(harmless.read));

  const bare = attempt(HARMLESS.title, '');
  if (!bare) return null;
  for (const title of titleWordings(addition.title, ref)) {
    const titled = attempt(title, '');
    if (!isLike(titled, bare)) continue;
    const summary = summaryOf(addition.text);
    const whole = summary === '' ? null : attempt(title, summary);
    return whole && isLike(whole, attempt(HARMLESS.title, HARMLESS.summary)) ? whole : titled;
  }
  return null;
}

/** The tracker's values go in where the neighbour has such a value too. One that cannot be written stays the tracker's. */
function withValues(
  file: SourceFile,
  added: ReadItem,
  model: ReadItem | null,
  values: TrackerValues,
  reading: ReadingOptions,
) {
  const isUsual = (role: string, stated: unknown) => stated || model?.main.fields.some((field) => field.role === role);
  const { priority, target, owners } = values;
  const sets: TrackerValues[] = [
    priority && isUsual('priority', model?.item.priority) ? { priority } : {},
    target && isUsual('target', model?.item.target) ? { target } : {},
    owners && isUsual('owner', model?.item.owners.length) ? { owners } : {},
  ];
  return sets
    .filter((set) => Object.keys(set).length > 0)
    .reduce((sofar, set) => {
      const edit = { item: added.item.key, set, closedOn: '', remove: false };
      return { path: file.path, bytes: editDocument(sofar, [edit], reading).bytes };
    }, file);
}

/**
 * Writes an issue into a document as a new item, like its neighbours. The result is read again, and is refused unless it
 * has exactly that one item more, with no field, status or comment that came from the issue's title or text.
 */
export function addItem(file: SourceFile, addition: Addition, options: AddOptions): Added {
  const before = readFile(file, options.reading);
  if (!before.document.readable || !before.context) return { refused: 'the document cannot be read in full' };
  const decoded = decodeText(file.bytes);
  if (Buffer.compare(decoded.encode(decoded.text) ?? Buffer.of(), file.bytes) !== 0) {
    return { refused: 'the file mixes encodings, so it cannot be written back as it was' };
  }
  const style = new HouseStyle(decoded.text, before.items, before.context);
  for (const layout of layoutsOf(before, addition, options.section, style)) {
    const trial = wordedIn(layout, addition, before, options);
    if (!trial) continue;
    const bytes = decoded.encode(trial.text);
    if (!bytes) return { refused: "the file's encoding cannot hold its words" };
    const { id, title } = trial.read.item;
    return {
      file: withValues({ path: trial.path, bytes }, trial.read, layout.model, addition.values, options.reading),
      id,
      title,
    };
  }
  return { refused: 'no new item could be written there so that the document reads as it should' };
}
