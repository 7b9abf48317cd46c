import { groupBy } from '../../model/group.js';
import type { Issue } from '../../model/issue.js';
import type { Item } from '../../model/item.js';
import type { Matcher } from './matcher.js';
import { byPathAndTitle, type IssueSide, type ItemSide, issueSide, type Side } from './sides.js';

export const referenceOf = ({ issue }: Item): string | null => issue && (issue.url ?? issue.ref);

const countOpen = (sides: readonly Side[]): number => sides.filter(({ finished }) => !finished).length;

/** Several items may name one issue. The one that it already belongs to keeps it, named or not, or else the first. */
export function pairByIssueField(matcher: Matcher<IssueSide>, named: ReadonlyMap<string, Issue>): void {
  if (named.size === 0) return;
  const ours = new Map([...matcher.before].map((side) => [side.handle.id, side]));
  const namingNone = [...matcher.now].filter(({ item, finished }) => item.issue === null && !finished);
  // A link that leads nowhere must not cost an item its own issue.
  const itemsByName = groupBy(
    [...matcher.now].filter(({ item }) => !named.has(referenceOf(item) ?? '')),
    byPathAndTitle,
  );
  const issueNames = groupBy(matcher.before, byPathAndTitle);
  // An earlier round has the same name, and an issue of its own.
  const isNameTaken = (side: IssueSide): boolean => {
    const name = byPathAndTitle(side);
    const items = itemsByName.get(name) ?? [];
    const others = issueNames.get(name)?.filter((other) => other !== side) ?? [];
    return countOpen(items) > countOpen(others) || items.length > others.length;
  };
  // Similarity yields to the field, which is how a close call is settled, unless the claimant has an issue already.
  const isAnothers = (side: IssueSide, claimant: ItemSide): boolean =>
    isNameTaken(side) ||
    (issueNames.has(byPathAndTitle(claimant)) &&
      namingNone.some((item) => matcher.similarity.of(item, side).verdict === 'same'));
  for (const [issue, naming] of groupBy(matcher.now, ({ item }) => named.get(referenceOf(item) ?? ''))) {
    if (!issue) continue;
    const side = ours.get(issue.id) ?? (issue.claim.kind === 'marked' ? null : issueSide(issue));
    if (!side) continue;
    // The copy of a recurring item may still name the issue of the round before.
    const items = naming.filter((item) => item.finished || !matcher.finished.isLaterRound(item, side));
    const owner = items.find(({ plainTitle }) => plainTitle === side.plainTitle) ?? items[0];
    if (!owner || (owner.finished && !ours.has(issue.id))) continue;
    if (side.certain && owner.plainTitle !== side.plainTitle && isAnothers(side, owner)) continue;
    matcher.before.add(side);
    matcher.pair(owner, side);
  }
}
