import { groupBy } from '../../model/group.js';
import type { Context } from '../context.js';
import { has } from '../fields/fact.js';
import type { Statement } from '../fields/statement.js';

/** So many plainly tracked items show how a document writes them. */
const ENOUGH = 3;
/** Yet what outnumbers them by this much is the document's real content. */
const OUTNUMBERS = { headings: 1.5, list: 5, table: 5, checklist: 5 };

type Test = (statement: Statement) => boolean;

const isLoose: Test = ({ strength }) => strength === 'loose';
const isInCommentary: Test = ({ place }) => place.standing === 'commentary';
const isUnderWork: Test = ({ place }) => place.standing === 'work' || place.standing === 'hinted';
const isInPreamble: Test = ({ place }) => place.standing === 'preamble';

/** Whether it shows how items are marked here. A heading that was only given a status must not oust its bare fellows. */
const setsStandard: Test = ({ shape, facts, fields, headline }) => {
  if (has(facts, 'id')) return true;
  if (shape !== 'headings') return shape !== 'list';
  const described = fields.filter(({ role }) => role !== 'status' && role !== 'closed');
  return headline.number !== null || has(facts, 'priority', 'owners', 'target') || described.length > 1;
};

/** Commentary holds items only where they are plainly tracked, or where the document has little else. */
function discussion(statements: readonly Statement[], isAboutWork: boolean): Statement[] {
  const inside = statements.filter(isInCommentary);
  const outside = statements.filter(
    (each) => !isInCommentary(each) && (!isLoose(each) || isAboutWork || isUnderWork(each)),
  );
  const firm = outside.filter((each) => !isLoose(each));
  const takesBoxes = firm.length === 0 || firm.filter(({ shape }) => shape === 'checklist').length > firm.length / 2;
  const takesTracked = inside.filter((each) => !isLoose(each) && each.shape !== 'checklist').length > firm.length * 2;
  const takesStaged = inside.filter(({ place }) => place.isStaged).length > outside.length * 2;
  const groups = groupBy(inside, ({ group }) => group);
  const counts: Test = (each) => {
    if (each.strength === 'sure' && has(each.facts, 'id')) return true;
    if (takesStaged && each.place.isStaged) return true;
    if (isLoose(each)) return false;
    if (each.shape === 'headings') return (groups.get(each.group)?.length ?? 0) > 1 || outside.length === 0;
    return each.shape === 'checklist' ? takesBoxes : takesTracked && (each.shape === 'table' || outside.length === 0);
  };
  return inside.filter((each) => !counts(each));
}

/** A bare bullet in the very section of the boxes, rows or IDs says something about them. */
function remarks(statements: readonly Statement[]): Statement[] {
  const firm = statements.filter((each) => !isLoose(each) && each.shape !== 'list');
  const places = new Set(firm.map(({ place }) => place));
  return statements.filter(
    (each) => isLoose(each) && each.shape === 'list' && places.has(each.place) && !has(each.facts, 'status'),
  );
}

/** A plan that follows a register goes over its items again, often in words that nothing ties to them. */
function steps(statements: readonly Statement[]): Statement[] {
  const isListed: Test = ({ shape }) => shape === 'list' || shape === 'checklist';
  const register = statements.filter(
    (each) => !isListed(each) && !isLoose(each) && !each.place.isPlanned && !isInCommentary(each),
  );
  const start = register[0]?.extent.start ?? Infinity;
  const planned = statements.filter(
    (each) =>
      isListed(each) && each.place.isPlanned && each.extent.start > start && !has(each.facts, 'id', 'owners', 'target'),
  );
  return planned.length > register.length * OUTNUMBERS.list ? [] : planned;
}

/** Bare statements that no heading announces as work, with the reason why they are not, if they are not. */
function strays(statements: readonly Statement[], isAboutWork: boolean): [Statement[], string] {
  const firm = statements.filter((each) => !isLoose(each));
  // A bare bullet in a list of tracked ones is one of them.
  const firmGroups = new Set(firm.map(({ group }) => group));
  const stray = statements.filter((each) => isLoose(each) && !isUnderWork(each) && !firmGroups.has(each.group));
  const tracked = firm.filter(setsStandard).length;
  if (!isAboutWork && statements.some(isUnderWork)) return [stray, 'it stands outside the sections that list work'];
  if (tracked >= Math.min(ENOUGH, stray.length)) {
    const shapes = [...groupBy(stray, ({ shape }) => shape)];
    const few = shapes.flatMap(([shape, all]) => (isAboutWork && all.length > tracked * OUTNUMBERS[shape] ? [] : all));
    return [few, 'it lacks the marks that the items here have'];
  }
  const isMostlySections = statements.filter(isInPreamble).length * 2 < statements.length;
  return [isMostlySections ? stray.filter(isInPreamble) : [], 'it is part of the introduction'];
}

/**
 * Why each statement that is not an item is not. A weak statement counts where the document offers nothing stronger,
 * or under a heading that announces work.
 */
export function objectionsTo(
  statements: readonly Statement[],
  isAboutWork: boolean,
  { options }: Context,
): Map<Statement, string> {
  const objections = new Map<Statement, string>();
  const left = () => statements.filter((each) => !objections.has(each));
  const object = (to: Statement[], reason: string) => {
    for (const each of to) objections.set(each, reason);
  };
  if (options.shape === undefined) object(steps(statements), 'it is a step of the plan for the items above');
  object(discussion(left(), isAboutWork), 'its section discusses the items');
  if (options.shape !== undefined) return objections;
  object(remarks(left()), 'it is a remark beside the items');
  object(...strays(left(), isAboutWork));
  return objections;
}
