import { groupBy } from '../model/group.js';
import { type Issue, markerOf } from '../model/issue.js';
import { isFinished, nameOf } from '../model/item.js';
import type { Home, Marker } from '../model/marker.js';
import { isSameLocation, locate, locationOf } from './home.js';
import { type IssueSide, type ItemSide, isGone, issueSide, type Side } from './matching/sides.js';
import { Similarity } from './matching/similarity.js';
import { plainTitle } from './matching/words.js';

/** An issue that is not this project's, and looks like the item's. */
export interface Lookalike {
  issue: Issue;
  side: IssueSide;
  /** It was made from the item's own document. */
  isSameDocument: boolean;
  /** Whether the two have the same text; null if either has too little to tell. */
  isSameText: boolean | null;
  /** It is open, or was closed while its item was still open. */
  isUnfinished: boolean;
  /** For choosing between rivals. The target and being finished tell apart the rounds of a recurring item. */
  fit: number;
}

/** Closing someone's issue is how a person gets it out of the way. One that we may have made counts when done, too. */
function counts(issue: Issue): boolean {
  const { claim, closure, values } = issue;
  if (isGone(issue) || closure?.by === 'duplicate') return false;
  return closure === null || claim.kind === 'marked' || (claim.kind === 'forged' && values.state === 'done');
}

const anyMarkerOf = (issue: Issue): Marker | null =>
  issue.claim.kind === 'forged' ? issue.claim.untrusted : markerOf(issue);

/** What its item was when the issue was last synced. */
function lastSyncOf(issue: Issue): Pick<Side, 'target' | 'finished'> {
  const marker = anyMarkerOf(issue);
  const agreed = marker?.baselines.state;
  return { target: marker?.target ?? null, finished: agreed ? isFinished(agreed.document) : issue.closure !== null };
}

/** A person may have retitled an issue, and its marker then still has the item's title. */
function titlesOf(side: IssueSide): { title: string; side: IssueSide }[] {
  const marker = side.issue && anyMarkerOf(side.issue);
  return [side.plainTitle, ...(marker ? [plainTitle(marker.title)] : [])].map((title) => ({ title, side }));
}

function isFromDocumentOf({ identity }: ItemSide, issue: Issue, home: Home | null): boolean {
  const marker = anyMarkerOf(issue);
  const location = home && (marker?.home ? locate(marker.home, marker.path) : locationOf(issue));
  if (home && location) return isSameLocation(location, locate(home, identity.path));
  return marker?.path === identity.path;
}

/** A search among `others`. A person's issue needs the very title; one made from the same document may be reworded. */
export function lookalikesAmong(others: readonly Issue[], home: Home | null): (item: ItemSide) => Lookalike[] {
  const sides = others.filter(counts).map((issue) => issueSide(issue));
  const similarity = new Similarity(sides);
  const byTitle = groupBy(sides.flatMap(titlesOf), ({ title }) => title);
  const neighboursOf = similarity.indexOf(sides.filter(({ issue }) => issue?.claim.kind !== 'none'));
  return (item) => {
    const titled = new Set(
      [item.plainTitle, plainTitle(nameOf(item.item))].flatMap(
        (title) => byTitle.get(title)?.map(({ side }) => side) ?? [],
      ),
    );
    const reworded = neighboursOf(item).filter(
      (side) => !titled.has(side) && similarity.of(item, side).verdict === 'same',
    );
    return [...titled, ...reworded].flatMap((side): Lookalike | [] => {
      const { issue } = side;
      if (!issue) return [];
      const { target, finished } = lastSyncOf(issue);
      if (finished && (target ?? '') < (item.target ?? '')) return [];
      const isSameDocument = isFromDocumentOf(item, issue, home);
      const isSameText = similarity.bodiesAgree(item, side) || (similarity.bodiesDisagree(item, side) ? false : null);
      const signs = [
        isSameText === true,
        isSameText !== false,
        isSameDocument,
        markerOf(issue) !== null,
        target === item.target,
        finished === item.finished,
      ];
      const fit = signs.reduce((sum, sign) => sum * 2 + Number(sign), 0);
      const isUnknown = issue.claim.kind === 'forged' && locationOf(issue) === null;
      return titled.has(side) || isSameDocument || isUnknown
        ? { issue, side, isSameDocument, isSameText, isUnfinished: issue.closure === null || !finished, fit }
        : [];
    });
  };
}
