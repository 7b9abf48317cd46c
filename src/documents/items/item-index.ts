import { isFinished } from '../../model/item.js';
import type { Candidate } from '../fields/candidate.js';
import { type Fact, factsNamed } from '../fields/fact.js';
import { textOf } from '../fields/field.js';
import { idKey, mentionsIn } from '../fields/ids.js';
import { bare } from '../markdown/inline.js';
import { part } from '../markdown/span.js';
import { likenessOf, TitleIndex, titleKey } from './likeness.js';

export type Tie = 'ID' | 'link' | 'number' | 'title' | 'wording';

/** One item, with every candidate that states it. */
export interface MergedItem {
  /** The fullest of them. */
  main: Candidate;
  repeats: { candidate: Candidate; tie: Tie }[];
  /** What progress notes say of it, in the document's order. */
  notes: Fact[];
}

const MOST_WITH_ONE_NAME = 20;
/** Two headings with this much of the same text under them were pasted twice. */
const TELLING_TEXT = 80;

export const idOf = ({ facts }: Candidate): string | undefined => factsNamed(facts, 'id')[0]?.value;

const contentOf = ({ body, fields }: Candidate): string => body + fields.map(textOf).join();
const isFiledAsFinished = ({ place }: Candidate): boolean => isFinished(factsNamed(place.facts, 'status')[0]?.value);
const numberOf = ({ headline }: Candidate): string | undefined => headline.number?.replace('#', '');
const nameOf = ({ headline: { title } }: Candidate): string =>
  titleKey(title.replace(/[(（][^()（）]*[)）]$/, '')) || titleKey(title);
const likeness = (a: Candidate, b: Candidate) => likenessOf(a.headline.title, b.headline.title);

/** Candidates of one make belong to one list, however they are parted into sections, and so never repeat each other. */
const areUnlikeInMake = (a: Candidate, b: Candidate): boolean => a.group.make !== b.group.make;
const mayBeOne = (a: Candidate, b: Candidate): boolean => areUnlikeInMake(a, b) && !(idOf(a) && idOf(b));

const isListEntry = ({ shape }: Candidate): boolean => shape === 'list' || shape === 'checklist';

const targetOf = ({ facts }: Candidate): string | undefined => factsNamed(facts, 'target')[0]?.value;

const isOver = (candidate: Candidate): boolean =>
  isFiledAsFinished(candidate) || isFinished(factsNamed(candidate.facts, 'status')[0]?.value);

/**
 * List entries that each have a text or a target of their own are two items, even if only one has a box. An entry of
 * another section may still be the note that finishes an open one.
 */
function areSeparateEntries(a: Candidate, b: Candidate): boolean {
  if (!isListEntry(a) || !isListEntry(b)) return false;
  if (a.place.section.join('\n') !== b.place.section.join('\n') && !(isOver(a) && isOver(b))) return false;
  if (targetOf(a) && targetOf(b) && targetOf(a) !== targetOf(b)) return true;
  return a.body !== '' && b.body !== '' && likenessOf(a.body, b.body).overlap < 0.5;
}

interface TieRule {
  /** The name under which an item is kept, and that by which a candidate looks for one. */
  kept(main: Candidate): string | null | undefined;
  sought(repeat: Candidate): string | null | undefined;
  holds(main: Candidate, repeat: Candidate): boolean;
}

const keyOfId = (candidate: Candidate) => idKey(idOf(candidate) ?? '');

const RULES: Record<Exclude<Tie, 'wording'>, TieRule> = {
  ID: {
    kept: keyOfId,
    sought: keyOfId,
    // Two like candidates with one ID and unlike titles are a clash, for the duplicate-id rule to report.
    holds(main, repeat) {
      if (main.group !== repeat.group && (likeness(main, repeat).overlap >= 0.5 || isFiledAsFinished(repeat)))
        return true;
      if (/^[\d.]+$/.test(idOf(repeat) ?? ''))
        return areUnlikeInMake(main, repeat) && likeness(main, repeat).shared > 0;
      return areUnlikeInMake(main, repeat) || (repeat.shape === 'list' && main.group !== repeat.group);
    },
  },
  link: {
    kept: ({ shape, place }) => (shape === 'headings' ? place.anchor : null),
    sought: ({ headline }) => headline.anchors[0],
    holds: mayBeOne,
  },
  number: {
    kept: numberOf,
    sought: (repeat) => numberOf(repeat) ?? idOf(repeat),
    holds: (main, repeat) => mayBeOne(main, repeat) && likeness(main, repeat).overlap >= 0.25,
  },
  title: {
    kept: nameOf,
    sought: nameOf,
    holds: (main, repeat) =>
      (mayBeOne(main, repeat) && !areSeparateEntries(main, repeat)) ||
      (main.shape === 'headings' &&
        main.headline.title === repeat.headline.title &&
        contentOf(main).length > TELLING_TEXT &&
        contentOf(main) === contentOf(repeat) &&
        idOf(main) === idOf(repeat)),
  },
};
const TIES = Object.keys(RULES) as (keyof typeof RULES)[];

/** The items so far, under each name by which another candidate may repeat them. */
export class ItemIndex {
  readonly mergedItems: MergedItem[] = [];
  readonly #named = new Map<string, MergedItem[]>();
  readonly #titles = new TitleIndex<MergedItem>();
  #indexed = 0;

  add(main: Candidate): void {
    const merged = { main, repeats: [], notes: [] };
    this.mergedItems.push(merged);
    for (const tie of TIES) {
      const name = RULES[tie].kept(main);
      const sameName = this.#named.get(`${tie} ${name}`) ?? [];
      if (name && sameName.length < MOST_WITH_ONE_NAME) this.#named.set(`${tie} ${name}`, [...sameName, merged]);
    }
  }

  /** The item that the candidate names outright. */
  named(repeat: Candidate): { merged: MergedItem; tie: Tie } | null {
    for (const tie of TIES) {
      const name = RULES[tie].sought(repeat);
      const merged = name && this.#named.get(`${tie} ${name}`)?.find(({ main }) => RULES[tie].holds(main, repeat));
      if (merged) return { merged, tie };
    }
    return null;
  }

  /** The item whose ID it mentions, as in "Start on TD-4". */
  cited(repeat: Candidate): MergedItem | undefined {
    const ids = idOf(repeat)
      ? []
      : mentionsIn(bare(part(repeat.headline.at, 0, 300)).text).filter(({ id }) => /^\D/.test(id));
    return ids.flatMap(({ id }) => this.#named.get(`ID ${idKey(id)}`) ?? [])[0];
  }

  /** The item of another shape whose title is most like its own. */
  alike(repeat: Candidate) {
    for (const merged of this.mergedItems.slice(this.#indexed)) this.#titles.add(merged.main.headline.title, merged);
    this.#indexed = this.mergedItems.length;
    const isSummary = repeat.place.standing === 'commentary';
    return this.#titles.closest(
      repeat.headline.title,
      ({ main }) => mayBeOne(main, repeat) && (isSummary || main.shape !== repeat.shape),
    );
  }
}
