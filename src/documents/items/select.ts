import type { Context } from '../context.js';
import type { Statement } from '../statements/statement.js';

/** So many plainly tracked items show how this document writes them; its stray bullets are then something else. */
const ENOUGH = 3;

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
  const where = (test: (statement: Statement) => boolean) =>
    statements.filter((each) => !objections.has(each) && test(each));
  const object = (to: Statement[], reason: string) => {
    for (const each of to) objections.set(each, reason);
  };
  const isLoose = ({ strength }: Statement) => strength === 'loose';
  const isIn =
    (standing: string) =>
    ({ place }: Statement) =>
      (place.standing === 'hinted' ? 'work' : place.standing) === standing;

  const outside = where((each) => !isIn('commentary')(each) && (!isLoose(each) || isAboutWork || isIn('work')(each)));
  const isChecklist = outside.filter(({ shape }) => shape === 'checklist').length > outside.length / 2;
  const isWanted = (each: Statement) =>
    each.strength === 'sure' ||
    (!isLoose(each) && (outside.length === 0 || (isChecklist && each.shape === 'checklist')));
  object(
    where((each) => isIn('commentary')(each) && !isWanted(each)),
    'its section discusses the items',
  );
  if (options.shape !== undefined) return objections;

  const firm = where((each) => !isLoose(each));
  const placeOf = ({ place }: Statement) => place;
  const firmPlaces = new Set(
    firm.filter(({ shape, strength }) => shape !== 'list' || strength === 'sure').map(placeOf),
  );
  object(
    where(
      (each) =>
        isLoose(each) &&
        each.shape === 'list' &&
        firmPlaces.has(each.place) &&
        !each.facts.some(({ name }) => name === 'status'),
    ),
    'it is a remark beside the items',
  );

  // A bare bullet in a list of tracked ones is one of them.
  const firmGroups = new Set(firm.map(({ group }) => group));
  const stray = where((each) => isLoose(each) && !isIn('work')(each) && !firmGroups.has(each.group));
  const tracked = firm.filter(({ shape, facts }) => shape !== 'list' || facts.some(({ name }) => name === 'id'));
  if (tracked.length >= Math.min(ENOUGH, stray.length)) object(stray, 'it lacks the marks that the items here have');
  else if (!isAboutWork && where(isIn('work')).length > 0)
    object(stray, 'it stands outside the sections that list work');
  else if (where((each) => !isIn('preamble')(each)).length > where(isIn('preamble')).length)
    object(stray.filter(isIn('preamble')), 'it is part of the introduction');
  return objections;
}
