import { type Issue, type IssueHandle, markerOf } from '../../model/issue.js';
import { type Item, isFinished } from '../../model/item.js';
import type { Identity } from '../../model/marker.js';
import { itemTextIn } from '../issue-body.js';
import { plainTitle, sketchOf } from './words.js';

/** What the ledger remembers of an issue, for when its marker or the issue itself is gone. */
export interface KnownIssue {
  issue: IssueHandle;
  identity: Identity;
  adopted: boolean;
}

/** What items and issues are compared by. */
export interface Side {
  identity: Identity;
  plainTitle: string;
  /** For an issue: whether its item was finished when the two last agreed. */
  finished: boolean;
}

export interface ItemSide extends Side {
  item: Item;
}

export interface IssueSide extends Side {
  handle: IssueHandle;
  /** Null when we knew it and can no longer see it. */
  issue: Issue | null;
  adopted: boolean;
  /** False when only its own words are known, and it may be another project's. */
  certain: boolean;
}

export function itemSide(item: Item): ItemSide {
  const { key, path, id, title } = item;
  const identity = { key, path, id, title, section: item.section.at(-1), sketch: sketchOf(item) };
  return { item, identity, plainTitle: plainTitle(title), finished: isFinished(item.status) };
}

export const identityOf = ({ key, path, id, title, section, sketch }: Identity): Identity => ({
  key,
  path,
  id,
  title,
  section,
  sketch,
});

export const handleOfIssue = ({ id, ref, url }: IssueHandle): IssueHandle => ({ id, ref, url });

export const isGone = ({ standing }: Issue): boolean => standing === 'trashed' || standing === 'moved';

export const isClosedByHand = ({ issue }: IssueSide): boolean => issue?.closure?.by === 'person';

export const titleOf = ({ values }: Issue): string => (typeof values.title === 'string' ? values.title : '');

function guessedIdentity(issue: Issue): Identity {
  const body = typeof issue.values.body === 'string' ? itemTextIn(issue.values.body) : '';
  return {
    key: '',
    path: '',
    id: null,
    title: titleOf(issue),
    sketch: sketchOf({ body, exitCriteria: [], fields: {} }),
  };
}

/** The issue by its marker, else by the ledger's memory of it, else by what it says. */
export function issueSide(issue: Issue, link?: KnownIssue): IssueSide {
  const marker = markerOf(issue);
  const known = marker ?? link?.identity;
  const identity = known ? identityOf(known) : guessedIdentity(issue);
  const agreed = marker?.baselines.state;
  return {
    identity,
    plainTitle: plainTitle(identity.title),
    finished: agreed ? isFinished(agreed.document) : issue.closure !== null,
    handle: handleOfIssue(issue),
    issue: isGone(issue) ? null : issue,
    adopted: marker?.adopted ?? link?.adopted ?? issue.claim.kind !== 'orphan',
    certain: known !== undefined,
  };
}

export function goneSide({ issue, identity, adopted }: KnownIssue): IssueSide {
  const title = plainTitle(identity.title);
  return { identity, plainTitle: title, finished: false, handle: issue, issue: null, adopted, certain: true };
}
