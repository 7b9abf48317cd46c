import { groupBy } from '../../model/group.js';
import { isFinished } from '../../model/item.js';
import { type Fact, factsNamed } from '../statements/fact.js';
import { textOf } from '../statements/field.js';
import type { Statement } from '../statements/statement.js';
import { idKey } from '../values/ids.js';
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

export const idOf = ({ facts }: Statement): string | undefined => factsNamed(facts, 'id')[0]?.value;

const fullness = ({ shape, fields }: Statement): number =>
  shape === 'headings' ? 1000 : shape === 'table' ? 10 + fields.length : 0;
const contentOf = ({ body, fields }: Statement): string => body + fields.map(textOf).join();
const isInFinishedSection = ({ place }: Statement): boolean => isFinished(factsNamed(place.facts, 'status')[0]?.value);

/** The items so far, under each name by which another statement may repeat them. */
class Register {
  readonly accounts: Account[] = [];
  readonly #named = new Map<string, Account[]>();
  #titles: TitleIndex<Account> | undefined;
  #indexed = 0;

  add(main: Statement): void {
    const account = { main, repeats: [], notes: [] };
    const { headline, place, shape } = main;
    const id = idOf(main);
    this.accounts.push(account);
    const names = [
      id && `ID ${idKey(id)}`,
      shape === 'headings' && `link ${place.anchor}`,
      headline.number && `number ${headline.number.replace('#', '')}`,
      `title ${titleKey(headline.title)}`,
    ];
    for (const name of names) {
      const known = name ? (this.#named.get(name) ?? []) : null;
      if (name && known && known.length < 20) this.#named.set(name, [...known, account]);
    }
  }

  /** The item that the statement names outright. */
  named(statement: Statement): { account: Account; tie: Tie } | null {
    const { headline, group, shape } = statement;
    const id = idOf(statement);
    const likeness = ({ main }: Account) => likenessOf(main.headline.title, headline.title);
    const isOtherMake = ({ main }: Account) => main.group.make !== group.make;
    const mayBe = ({ main }: Account) => !id || !idOf(main);
    const tests: [Tie, string | undefined, (account: Account) => boolean][] = [
      // Two like statements with one ID and unlike titles are a clash, for the duplicate-id rule to report.
      [
        'ID',
        id && idKey(id),
        (account) =>
          (/^[\d.]+$/.test(id ?? '') ? likeness(account).shared > 0 : isOtherMake(account) || shape === 'list') ||
          (account.main.group !== group && (likeness(account).overlap >= 0.5 || isInFinishedSection(statement))),
      ],
      ['link', headline.anchors[0], (account) => isOtherMake(account) && mayBe(account)],
      [
        'number',
        headline.number?.replace('#', '') ?? id,
        (account) => isOtherMake(account) && mayBe(account) && likeness(account).overlap >= 0.25,
      ],
      [
        'title',
        titleKey(headline.title) || undefined,
        (account) =>
          mayBe(account) &&
          (isOtherMake(account) ||
            (shape === 'headings' &&
              contentOf(statement).length > 80 &&
              contentOf(account.main) === contentOf(statement))),
      ],
    ];
    for (const [tie, name, test] of tests) {
      const account = name === undefined ? undefined : this.#named.get(`${tie} ${name}`)?.find(test);
      if (account) return { account, tie };
    }
    return null;
  }

  alike(statement: Statement) {
    this.#titles ??= new TitleIndex();
    for (const account of this.accounts.slice(this.#indexed)) this.#titles.add(account.main.headline.title, account);
    this.#indexed = this.accounts.length;
    return this.#titles.closest(
      statement.headline.title,
      ({ main }) =>
        (main.shape !== statement.shape || statement.place.standing === 'commentary') &&
        !(idOf(main) && idOf(statement)),
    );
  }
}

/** A summary table or a sprint plan rewords the items. One likeness proves nothing; a group full of them does. */
function rewordings(group: readonly Statement[], named: number, register: Register): Map<Statement, Account> {
  const [{ shape, place }] = group as [Statement];
  const mayRecap =
    shape === 'table' ||
    place.isStaged ||
    place.standing === 'commentary' ||
    group.every(({ strength }) => strength === 'loose');
  const matches = mayRecap ? group.map((statement) => ({ statement, match: register.alike(statement) })) : [];
  const close = matches.filter(({ match }) => match && match.overlap >= 0.6 && match.shared > 1).length + named;
  if (close < 2 || close < (group.length + named) / 2) return new Map();
  return new Map(
    matches.flatMap(({ statement, match }) =>
      match && match.overlap >= 0.5 ? [[statement, match.value] as const] : [],
    ),
  );
}

/** Makes one item of the statements that are the same. One that `isItem` refuses may still repeat another. */
export function merge(statements: readonly Statement[], isItem: (statement: Statement) => boolean): Account[] {
  const register = new Register();
  const rank = ([first]: [Statement, ...Statement[]]) => (isItem(first) ? fullness(first) : -1);
  const groups = [...groupBy(statements, ({ group }) => group).values()].sort((a, b) => rank(b) - rank(a));
  const makes = new Set<string>();
  for (const group of groups) {
    const rest = group.filter((statement) => {
      const found = register.named(statement);
      found?.account.repeats.push({ statement, tie: found.tie });
      return !found;
    });
    const hasOthers = makes.size > Number(makes.has(group[0].group.make));
    const reworded =
      hasOthers && rest.length > 0
        ? rewordings(rest, group.length - rest.length, register)
        : new Map<Statement, Account>();
    // What is left of a list that mostly repeats items is a remark on them.
    const isRecap = group.length - rest.length > Math.max(1, rest.length);
    for (const statement of rest) {
      const found = reworded.has(statement)
        ? { account: reworded.get(statement), tie: 'wording' as const }
        : register.named(statement);
      if (found) found.account?.repeats.push({ statement, tie: found.tie });
      else if (isRecap && statement.strength === 'loose') continue;
      else if (isItem(statement) && statement.headline.title !== '') register.add(statement);
      else if (isItem(statement))
        register.add({ ...statement, headline: { ...statement.headline, title: idOf(statement) ?? '' } });
    }
    makes.add(group[0].group.make);
  }
  return register.accounts.sort((a, b) => a.main.extent.start - b.main.extent.start);
}
