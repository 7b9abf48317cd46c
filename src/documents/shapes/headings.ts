import { isFinished } from '../../model/item.js';
import type { Context } from '../context.js';
import { factsNamed, has } from '../fields/fact.js';
import type { Evidence } from '../fields/statement.js';
import { tokenize } from '../vocabulary/lexicon.js';
import { share } from './columns.js';
import { type Profile, RANK } from './profile.js';

const isNumbered = ({ headline }: Profile): boolean => headline.number !== null;
/** `📋` and `🔄` decorate all kinds of heading. */
const isMarked = ({ headline }: Profile): boolean =>
  has(headline.facts, 'priority') ||
  factsNamed(headline.facts, 'status').some(({ value, at }) => isFinished(value) || /\p{L}/u.test(at.text));
const wordsIn = ({ headline }: Profile): number => tokenize(headline.title).length;
const isLeaf = ({ hasBoxes, isDivided }: Profile): boolean => !hasBoxes && !isDivided;

/** An item by its own showing. What is as well marked below it makes it a section instead. */
function ownEvidence(profile: Profile): Evidence | null {
  const { rank, rankBelow, hasBoxes, hasList, isDetailed, isDivided, topic, headline, children } = profile;
  if (rank === RANK.nothing || rankBelow >= rank) return null;
  // "M1: Basics" over nothing but boxes is a milestone.
  if (
    rank === RANK.identified &&
    hasBoxes &&
    !profile.hasFields &&
    !profile.opensWithProse &&
    /^[A-Z]+\d+$/.test(factsNamed(headline.facts, 'id')[0]?.value ?? '')
  )
    return null;
  if (rank === RANK.identified) return { strength: 'sure', reason: 'a heading with an ID' };
  if (children.filter((child) => !child.isPart && !child.topic.isStage && child.isDetailed).length > 1) return null;
  if (headline.title === '' || (topic.isStage && (hasBoxes || hasList || isDivided))) return null;
  if (rank === RANK.tracked) return { strength: 'sure', reason: 'a heading with a status or priority' };
  const mayBeSection = hasBoxes || (topic.kind !== null && topic.kind !== 'work');
  return mayBeSection && !isDetailed ? null : { strength: 'likely', reason: 'a heading with fields' };
}

/** "3. Slow search" under "High priority", or "Slow search ✅" over prose, needs no fields to be an item. */
function isSetOffAsItem(each: Profile, isUnderWork: boolean): boolean {
  const { topic, hasBoxes, hasList, isDivided, opensWithProse, rankBelow } = each;
  if (topic.isStage || isDivided || rankBelow > RANK.nothing || (hasBoxes && !opensWithProse)) return false;
  return isNumbered(each) && isUnderWork
    ? !topic.isGeneric || topic.kind !== 'work'
    : isMarked(each) && !topic.isGeneric && (each.hasFields || (opensWithProse && !hasList));
}

/** Whether a heading that shows nothing for itself could still name an item. */
function isCandidate(each: Profile): boolean {
  const { kind, isStage } = each.topic;
  if (isStage && (each.hasList || each.isDivided)) return false;
  return (
    kind === null ||
    (kind === 'work' && !isStage && each.opensWithProse && !each.hasList && wordsIn(each) > 2) ||
    isNumbered(each) ||
    isMarked(each) ||
    (kind !== 'aside' && wordsIn(each) >= 4)
  );
}

/** The candidates that are written like the items beside them. */
function likeTheirSiblings(candidates: Profile[], items: Profile[], isUnderWork: boolean): Profile[] {
  if (items.length === 0) return [];
  const areMost = items.length >= candidates.length;
  const lacksOnlyFields = areMost && (isUnderWork || items.some(({ rank }) => rank !== RANK.identified));
  const inSeries = items.some(isNumbered);
  return candidates.filter((each) => {
    const isBare = isLeaf(each) && (each.opensWithProse || !each.hasList);
    if (inSeries && isNumbered(each)) return isLeaf(each) || areMost;
    return isBare
      ? isMarked(each) || (lacksOnlyFields && !inSeries)
      : lacksOnlyFields && !inSeries && each.topic.kind === null && wordsIn(each) > 2;
  });
}

/** Where no sibling is plainly an item, all are or none: "Backend" heads a list, and a sentence over prose is an item. */
function toldInProse(candidates: Profile[], siblings: number, isUnderWork: boolean): Profile[] {
  const isSetOff = (each: Profile) => isNumbered(each) || isMarked(each);
  const isTold = (each: Profile) => {
    if (each.opensWithProse) return true;
    if (!each.hasList) return each.children.length > 0 || isSetOff(each);
    return wordsIn(each) >= (isSetOff(each) ? (isUnderWork ? 2 : 3) : isUnderWork ? 5 : 6);
  };
  const leaves = candidates.filter(isLeaf);
  const told = leaves.filter(isTold);
  const readAsItems = share(told, (each) => !each.hasList || isSetOff(each) || wordsIn(each) >= 4) >= 1 / 3;
  return readAsItems && told.length >= siblings * 0.6 ? leaves.filter((each) => isTold(each) || each.hasList) : [];
}

/** Which of a heading's subheadings are items. */
export function itemsUnder({ children, topic, section }: Profile, { options }: Context): Map<Profile, Evidence> {
  const all = (profiles: Profile[], strength: Evidence['strength'], reason: string) =>
    profiles.map((each) => [each, { strength, reason }] as const);
  if (options.headingLevel !== undefined) {
    const chosen = children.filter((each) => each.section.heading?.level === options.headingLevel);
    return new Map(all(chosen, 'sure', 'a heading of the configured level'));
  }
  const isUnderWork = topic.kind === 'work' && !topic.isStage && section.heading?.level !== 1;
  const plain = new Map<Profile, Evidence>();
  for (const each of children) {
    const evidence = ownEvidence(each);
    if (evidence) plain.set(each, evidence);
    else if (isSetOffAsItem(each, isUnderWork))
      plain.set(each, { strength: 'likely', reason: 'a numbered or marked heading' });
  }
  const unnamed = children.filter(
    (each) =>
      !plain.has(each) && !each.topic.isGeneric && each.rankBelow === RANK.nothing && each.headline.title !== '',
  );
  const candidates = unnamed.filter(isCandidate);
  if (options.shape === 'headings') {
    return new Map([
      ...plain,
      ...all(
        candidates.filter(({ isDivided }) => !isDivided),
        'likely',
        'a heading',
      ),
    ]);
  }
  const told = plain.size < candidates.length ? toldInProse(candidates, unnamed.length, isUnderWork) : [];
  const alike = likeTheirSiblings(
    candidates.filter(({ isPart }) => !isPart),
    [...plain.keys()],
    isUnderWork,
  );
  return new Map([
    ...all(told, 'loose', 'a heading over prose'),
    ...plain,
    ...all(alike, 'likely', 'a heading among items'),
  ]);
}
