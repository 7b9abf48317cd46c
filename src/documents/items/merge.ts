import { groupBy } from '../../model/group.js';
import { has } from '../fields/fact.js';
import type { Statement } from '../fields/statement.js';
import type { Likeness } from './likeness.js';
import { type Account, idOf, Register } from './register.js';

const fullness = ({ shape, fields }: Statement): number =>
  shape === 'headings' ? 1000 : shape === 'table' ? 10 + fields.length : 0;

const isBare = ({ shape, facts }: Statement): boolean =>
  shape === 'list' && !has(facts, 'id', 'owners', 'target', 'priority');

const mayRecap = (statement: Statement): boolean =>
  statement.shape === 'table' ||
  statement.place.isStaged ||
  statement.place.standing === 'commentary' ||
  isBare(statement);

/** How far a likeness says that two titles are one item. A plan rewords more freely than a summary does. */
function weightOf({ shared, overlap }: Likeness, { place, shape }: Statement): number {
  if (shared > 1 && overlap >= 0.6) return 1;
  return place.isStaged && shape !== 'table' && overlap >= 0.2 ? 0.6 : 0;
}

/** A summary table or a sprint plan rewords the items. One likeness proves nothing; a batch full of them does. */
function rewordings(batch: readonly Statement[], named: number, register: Register): Map<Statement, Account> {
  const matches = batch.filter(mayRecap).flatMap((statement) => {
    const cited = register.cited(statement);
    const match = cited ? { value: cited, shared: 2, overlap: 1 } : register.alike(statement);
    return match ? { statement, match, weight: weightOf(match, statement) } : [];
  });
  const proof = matches.reduce((sum, { weight }) => sum + weight, named);
  if (proof < 2 || proof < (batch.length + named) * 0.4) return new Map();
  const close = matches.filter(({ match, weight }) => weight > 0 || match.overlap >= 0.5);
  return new Map(close.map(({ statement, match }) => [statement, match.value]));
}

/** The lists of one plan are judged together, since each of its phases may hold only a line or two. */
const batchOf = ({ shape, place, group }: Statement): unknown =>
  place.isStaged && (shape === 'list' || shape === 'checklist') ? `${shape} ${place.section[0]}` : group;

/** Makes one item of the statements that are the same. One that `isItem` refuses may still repeat another. */
export function merge(
  statements: readonly Statement[],
  isItem: (statement: Statement) => boolean,
  hasIssue: (statement: Statement) => boolean,
): Account[] {
  const register = new Register();
  const rank = (batch: [Statement, ...Statement[]]) => (batch.some(isItem) ? fullness(batch[0]) : -1);
  const makes = new Set<string>();
  const isNew = (statement: Statement) => {
    const found = register.named(statement);
    // An item with an issue of its own is not given up for one that has another title.
    if (found && hasIssue(statement) && found.account.main.headline.title !== statement.headline.title) return true;
    found?.account.repeats.push({ statement, tie: found.tie });
    return !found;
  };
  for (const batch of [...groupBy(statements, batchOf).values()].sort((a, b) => rank(b) - rank(a))) {
    const rest = batch.filter(isNew);
    const named = batch.length - rest.length;
    const hasOthers = makes.size > Number(makes.has(batch[0].group.make));
    const reworded = hasOthers
      ? rewordings(
          rest.filter((each) => !hasIssue(each)),
          named,
          register,
        )
      : new Map<Statement, Account>();
    for (const statement of rest) {
      reworded.get(statement)?.repeats.push({ statement, tie: 'wording' });
      if (reworded.has(statement) || !isNew(statement) || !isItem(statement)) continue;
      statement.headline.title ||= idOf(statement) ?? '';
      register.add(statement);
    }
    makes.add(batch[0].group.make);
  }
  return register.accounts.sort((a, b) => a.main.extent.start - b.main.extent.start);
}
