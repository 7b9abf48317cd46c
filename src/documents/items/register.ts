import { isFinished } from '../../model/item.js';
import { type Fact, factsNamed } from '../fields/fact.js';
import { textOf } from '../fields/field.js';
import { idKey, mentionsIn } from '../fields/ids.js';
import type { Statement } from '../fields/statement.js';
import { bare } from '../markdown/inline.js';
import { part } from '../markdown/span.js';
import { likenessOf, TitleIndex, titleKey } from './likeness.js';

export type Tie = 'ID' | 'link' | 'number' | 'title' | 'wording';

/** One item, with every place that states it. */
export interface Account {
  /** The fullest of them. */
  main: Statement;
  repeats: { statement: Statement; tie: Tie }[];
  /** What progress notes say of it, in the document's order. */
  notes: Fact[];
}

const MOST_NAMESAKES = 20;
/** Two headings with this much of the same text under them were pasted twice. */
const TELLING_TEXT = 80;

export const idOf = ({ facts }: Statement): string | undefined => factsNamed(facts, 'id')[0]?.value;

const contentOf = ({ body, fields }: Statement): string => body + fields.map(textOf).join();
const isFiledAsFinished = ({ place }: Statement): boolean => isFinished(factsNamed(place.facts, 'status')[0]?.value);
const numberOf = ({ headline }: Statement): string | undefined => headline.number?.replace('#', '');
const nameOf = ({ headline: { title } }: Statement): string =>
  titleKey(title.replace(/[(（][^()（）]*[)）]$/, '')) || titleKey(title);
const likeness = (a: Statement, b: Statement) => likenessOf(a.headline.title, b.headline.title);

/** Statements of one make are rows of one register, however they are parted into sections. */
const areUnlikeInMake = (a: Statement, b: Statement): boolean => a.group.make !== b.group.make;
const mayBeOne = (a: Statement, b: Statement): boolean => areUnlikeInMake(a, b) && !(idOf(a) && idOf(b));

interface TieRule {
  /** The name under which an item is kept, and that by which a statement looks for one. */
  kept(main: Statement): string | null | undefined;
  sought(repeat: Statement): string | null | undefined;
  holds(main: Statement, repeat: Statement): boolean;
}

const keyOfId = (statement: Statement) => idKey(idOf(statement) ?? '');

const RULES: Record<Exclude<Tie, 'wording'>, TieRule> = {
  ID: {
    kept: keyOfId,
    sought: keyOfId,
    // Two like statements with one ID and unlike titles are a clash, for the duplicate-id rule to report.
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
      mayBeOne(main, repeat) ||
      (main.shape === 'headings' &&
        main.headline.title === repeat.headline.title &&
        contentOf(main).length > TELLING_TEXT &&
        contentOf(main) === contentOf(repeat) &&
        idOf(main) === idOf(repeat)),
  },
};
const TIES = Object.keys(RULES) as (keyof typeof RULES)[];

/** The items so far, under each name by which another statement may repeat them. */
export class Register {
  readonly accounts: Account[] = [];
  readonly #named = new Map<string, Account[]>();
  readonly #titles = new TitleIndex<Account>();
  #indexed = 0;

  add(main: Statement): void {
    const account = { main, repeats: [], notes: [] };
    this.accounts.push(account);
    for (const tie of TIES) {
      const name = RULES[tie].kept(main);
      const namesakes = this.#named.get(`${tie} ${name}`) ?? [];
      if (name && namesakes.length < MOST_NAMESAKES) this.#named.set(`${tie} ${name}`, [...namesakes, account]);
    }
  }

  /** The item that the statement names outright. */
  named(repeat: Statement): { account: Account; tie: Tie } | null {
    for (const tie of TIES) {
      const name = RULES[tie].sought(repeat);
      const account = name && this.#named.get(`${tie} ${name}`)?.find(({ main }) => RULES[tie].holds(main, repeat));
      if (account) return { account, tie };
    }
    return null;
  }

  /** The item whose ID it mentions, as in "Start on TD-4". */
  cited(repeat: Statement): Account | undefined {
    const ids = idOf(repeat)
      ? []
      : mentionsIn(bare(part(repeat.headline.at, 0, 300)).text).filter(({ id }) => /^\D/.test(id));
    return ids.flatMap(({ id }) => this.#named.get(`ID ${idKey(id)}`) ?? [])[0];
  }

  /** The item of another shape whose title is most like its own. */
  alike(repeat: Statement) {
    for (const account of this.accounts.slice(this.#indexed)) this.#titles.add(account.main.headline.title, account);
    this.#indexed = this.accounts.length;
    const isSummary = repeat.place.standing === 'commentary';
    return this.#titles.closest(
      repeat.headline.title,
      ({ main }) => mayBeOne(main, repeat) && (isSummary || main.shape !== repeat.shape),
    );
  }
}
