import { type Day, isDay } from '../../model/day.js';
import { type Issue, type IssueHandle, markerOf } from '../../model/issue.js';
import { type Item, isFinished } from '../../model/item.js';
import type { Identity } from '../../model/marker.js';
import { documentPathIn, itemTextIn, targetIn, withoutId } from '../issue-body.js';
import { plainTitle, sketchOf } from './words.js';

/** What the ledger remembers of an issue, for when its marker or the issue itself is gone. */
export interface KnownIssue {
  issue: IssueHandle;
  identity: Identity;
  adopted: boolean;
  /** It tells the rounds of a recurring item apart. */
  target?: Day | undefined;
  /** As in `Side`. */
  finished?: true | undefined;
  /** Its item has had another issue, which survives it. */
  isSurplus?: true | undefined;
  /** The `plainTitle` of an item that bears the issue's ID, and that a person was asked about. */
  askedAbout?: string | undefined;
}

/** What items and issues are compared by. */
export interface Side {
  identity: Identity;
  plainTitle: string;
  /** For an issue: whether its item was finished when the two last agreed. */
  finished: boolean;
  target: Day | null;
}

export interface ItemSide extends Side {
  item: Item;
}

/** An item as it was last seen. */
export interface KnownSide extends Side {
  /** Null when we knew it and can no longer see it, and when two versions of a document are compared. */
  issue: Issue | null;
  /** As in the marker. Undefined when nothing is known of the items that were finished then. */
  finishedAlike?: readonly string[] | undefined;
  /** As in `IssueSide`. */
  certain?: boolean;
  /** As in `KnownIssue`. */
  askedAbout?: string | undefined;
}

export interface IssueSide extends KnownSide {
  handle: IssueHandle;
  adopted: boolean;
  /** False when only its own words are known, and it may be another project's. */
  certain: boolean;
}

export function itemSide(item: Item, isWholeFile?: true): ItemSide {
  const written = { ...item, ...item.asWritten };
  const { key, path, id, title, target } = written;
  const identity = { key, path, id, title, section: item.section.at(-1), sketch: sketchOf(written), isWholeFile };
  return { item, identity, plainTitle: plainTitle(title), finished: isFinished(item.status), target };
}

export const identityOf = ({ key, path, id, title, section, sketch, isWholeFile }: Identity): Identity => ({
  key,
  path,
  id,
  title,
  section,
  sketch,
  isWholeFile,
});

export const byPathAndTitle = (side: Side): string => `${side.identity.path}
${side.plainTitle}`;

export const byPathAndId = ({ identity: { path, id } }: Side): string => `${path}\n${id}`;

/** The reader gives an item that has only an ID that ID as its title. */
export const isUntitled = ({ id, title }: Pick<Identity, 'id' | 'title'>): boolean => title === id;

export const handleOfIssue = ({ id, ref, url }: IssueHandle): IssueHandle => ({ id, ref, url });

export const isGone = ({ lifecycle }: Issue): boolean => lifecycle === 'trashed' || lifecycle === 'moved';

export const isClosedByHand = ({ issue }: KnownSide): boolean => issue?.closure?.by === 'person';

export const titleOf = ({ values }: Issue): string => (typeof values.title === 'string' ? values.title : '');

function guessedIdentity(issue: Issue): Identity {
  const body = typeof issue.values.body === 'string' ? issue.values.body : '';
  const title = withoutId(titleOf(issue), body);
  return {
    key: '',
    path: documentPathIn(body) ?? '',
    id: null,
    title,
    sketch: sketchOf({ body: itemTextIn(body), exitCriteria: [], fields: {} }),
  };
}

/** The day in its text, or else in a date field. */
function guessedTarget({ values }: Issue): Day | null {
  const all = [targetIn(String(values.body)), ...Object.values(values)];
  return all.find((value): value is Day => typeof value === 'string' && isDay(value)) ?? null;
}

/** The issue by its marker, else by the ledger's memory of it, else by what it says. */
export function issueSide(issue: Issue, remembered?: KnownIssue): IssueSide {
  const marker = markerOf(issue);
  const known = marker ?? remembered?.identity;
  const identity = known ? identityOf(known) : guessedIdentity(issue);
  const agreed = marker?.baselines.state;
  return {
    identity,
    plainTitle: plainTitle(identity.title),
    finished: agreed ? isFinished(agreed.document) : issue.closure !== null,
    target: marker ? marker.target : (remembered?.target ?? guessedTarget(issue)),
    finishedAlike: marker?.finishedAlike,
    handle: handleOfIssue(issue),
    issue: isGone(issue) ? null : issue,
    adopted: marker?.adopted ?? remembered?.adopted ?? issue.claim.kind !== 'orphan',
    certain: known !== undefined,
  };
}

export function goneSide({ issue, identity, adopted, target, finished }: KnownIssue): IssueSide {
  const title = plainTitle(identity.title);
  return {
    identity,
    plainTitle: title,
    finished: finished ?? false,
    target: target ?? null,
    handle: issue,
    issue: null,
    adopted,
    certain: true,
  };
}
