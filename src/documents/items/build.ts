import type { Item } from '../../model/item.js';
import type { Context } from '../context.js';
import type { FoundItem } from '../detect/gather.js';
import { type Fact, factsNamed } from '../fields/fact.js';
import { type Field, textOf } from '../fields/field.js';
import { idKey } from '../fields/ids.js';
import { withFootnotes } from '../markdown/footnotes.js';
import { plain, withoutComments } from '../markdown/inline.js';
import { tokenize } from '../vocabulary/lexicon.js';
import type { MergedItem } from './item-index.js';
import { occurrencesOf, type Settled, settle } from './settle.js';
import { stagesById } from './stages.js';

/** An item, with the candidates and facts that it was made from. */
export interface ReadItem extends MergedItem {
  item: Item;
  settled: Settled;
}

const REFERENCE = /(?<![\]\w])\[(?!\^)([^[\]]{1,300})\](?:\[([^[\]]{0,200})\])?(?![(:])/g;
const LONGEST_SLUG = 80;

function slugOf(title: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? tokenize(title).map(({ word }) => word);
  return Array.from(words.join('-')).slice(0, LONGEST_SLUG).join('').replace(/-$/, '') || 'item';
}

const isMovedBox = ({ form, at }: Fact): boolean => form === 'box' && at.text.includes('>');

/** The fields that no property holds in full. Of those with one name, the first place that has any gives them. */
function otherFields(merged: MergedItem, linked: (markdown: string) => string): Record<string, string> {
  const fields = new Map<string, string>();
  for (const { fields: all, kept, headline } of occurrencesOf(merged)) {
    const [earlier, unspent] = [new Set(fields.keys()), new Set(kept)];
    // "Problem:" gives the title of an item that has none, and is text under one that has.
    const isText = ({ role, value }: Field) =>
      role === 'title' && value.start !== headline.at.start && !plain(value.text).endsWith(headline.title);
    for (const field of all.filter((each) => unspent.has(each) || isText(each))) {
      const text = linked(withoutComments(textOf(field))).trim();
      if (field.name === '' || earlier.has(field.name) || /^[\s—–-]*$/.test(text)) continue;
      fields.set(field.name, fields.has(field.name) ? `${fields.get(field.name)}\n${text}` : text);
    }
  }
  return Object.fromEntries(fields);
}

export function buildItems(
  mergedItems: readonly FoundItem[],
  path: string,
  definitions: Map<string, string>,
  context: Context,
): ReadItem[] {
  const { page } = context;
  // The definition of a reference link stays behind in the document.
  const inline = (whole: string, text: string, label?: string) => {
    const url = definitions.get((label || text).toLowerCase());
    return url ? `[${text}](${url})` : whole;
  };
  const linked = (markdown: string) =>
    (definitions.size > 0 ? markdown.replace(REFERENCE, inline) : markdown).normalize('NFC');
  const stages = stagesById(context);
  const counts = new Map<string, number>();
  return mergedItems.map((merged) => {
    const { headline, place, extent } = merged.main;
    // A row whose details stand under a heading that is no item by itself.
    const details = occurrencesOf(merged).find(({ shape }) => shape === 'headings');
    const body = details?.body || merged.main.body;
    const settled = settle(merged);
    const title = definitions.size > 0 && headline.title.includes('[') ? plain(linked(headline.title)) : headline.title;
    const name = settled.id?.value ?? slugOf(title);
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);

    const criteria = occurrencesOf(merged).map(({ facts }) =>
      factsNamed(facts, 'exitCriteria').flatMap(({ value }) => value),
    );
    const item: Item = {
      key: `${path}#${name}${count > 1 ? `~${count}` : ''}`,
      id: settled.id?.value ?? null,
      title,
      path,
      line: page.lineAt(extent.start),
      lastLine: page.lineAt(extent.end),
      status: settled.status?.value ?? 'open',
      priority: settled.priority?.value ?? null,
      owners: settled.owners?.value ?? [],
      target: settled.target?.value ?? null,
      revisitOn: settled.revisitOn?.value ?? null,
      closedOn: settled.closedOn?.value ?? null,
      milestone: settled.milestone?.value ?? null,
      section: place.section,
      exitCriteria: (criteria.find(({ length }) => length > 0) ?? []).map((each) => linked(withoutComments(each))),
      dependsOn: [],
      fields: { ...stages.get(idKey(settled.id?.value ?? '')), ...otherFields(merged, linked) },
      issue: settled.issue?.value ?? null,
      body: withFootnotes(linked(body), page.span(extent).text, definitions),
      anchor: place.anchor,
      revisitWhen: settled.revisitWhen?.value ?? null,
      snoozedUntil: settled.snoozedUntil?.value ?? null,
      unknownDependencies: [],
      ...(factsNamed(merged.main.facts, 'status').some(isMovedBox) && { moved: true }),
      sure: merged.isSure,
    };
    return { ...merged, item, settled };
  });
}
