import { hash } from 'node:crypto';
import type { Day } from './day.js';
import { type Field, isEmpty, isSet, type Value } from './value.js';

/** What each side held when they last agreed. Trackers reshape what they are given, so each keeps its own. */
export interface Baseline {
  document: Value;
  tracker: Value;
  /** An undo put the tracker's value back, so the two differ on purpose until the document changes. */
  undone?: true | undefined;
}

/** The item as last seen, which later matching compares with. */
export interface Identity {
  key: string;
  path: string;
  id: string | null;
  title: string;
  /** The heading above it, if any. */
  section?: string | undefined;
  /** Hashes of some words of its text, if it has any. Unlike the body, nobody edits or rewrites them. */
  sketch?: string | undefined;
  /** The item is a file of its own. Deleting that file removes one item, and loses no document. */
  isWholeFile?: true | undefined;
}

/** Where a project's documents live. With the name, it tells one project from another. */
export interface Home {
  /** `owner/name` in lower case, or null for a checkout with no remote. */
  repository: string | null;
  /** Where paths start, from the repository's root: empty, or ending in `/`. */
  folder: string;
}

/** What an issue remembers of the last sync. With it, a fresh container needs no other state. */
export interface Marker extends Identity {
  project: string;
  /** Absent outside a repository, and in markers of the first release. */
  home?: Home | undefined;
  /** Hashes of the finished items that looked like this one and had no issue. Absent in markers of the first release. */
  finishedAlike?: readonly string[] | undefined;
  /** The key under which the issue was made. Duplicates share it; items that later took each other's key do not. */
  born: string;
  /** A person made the issue. Its text is theirs, and the item leaving the document does not close it. */
  adopted: boolean;
  /** Commit time and branch of the documents that were last written from, where known. */
  committedAt: string | null;
  branch: string | null;
  /** A permanent link to the item's lines, as they were when this was last written. */
  source?: string | undefined;
  /** The last target stated, and how often it has moved to a later day. */
  target: Day | null;
  slips: number;
  /** By tracker field id. */
  baselines: Readonly<Record<string, Baseline>>;
}

export interface Write {
  trackerField: string;
  field: Field;
  /** For a set: the members to add if they are missing. */
  value: Value;
  /** For a set: members that we added earlier and now take away. All others stay. */
  remove: readonly string[];
  /** The document's side of the baseline, once this write has landed. */
  stated: Value;
  /** It takes back an earlier write of `stated`. */
  undone?: true | undefined;
}

export const hashOf = (text: string): string => hash('sha256', text, 'base64url').slice(0, 12);

/**
 * The form in which a tracker's value is kept and compared. For a body it leaves out what editors and trackers
 * rewrite unasked (spacing, escapes, bullet and emphasis marks), and ticks, which are ordinary work.
 */
export function fingerprint(field: Field, value: Value): Value {
  if (field !== 'body' || typeof value !== 'string') return value;
  const essence = value.replace(/[\s\\<>*_+-]/g, '').replace(/\[[xX]\]/g, '[]');
  return essence === '' ? null : hashOf(essence);
}

/**
 * The marker once `writes` have landed. Pass only writes that succeeded, or that travel in the same atomic
 * mutation as the marker: a baseline ahead of its write would make a failure look like a person's edit.
 * `returned` is what the tracker answered; without it, each write is taken to land as given.
 */
export function afterWrites(
  marker: Marker,
  writes: readonly Write[],
  returned: Readonly<Record<string, Value>> = {},
): Marker {
  const baselines = { ...marker.baselines };
  for (const { trackerField, field, value, stated, undone } of writes) {
    const held = returned[trackerField] === undefined ? value : returned[trackerField];
    const tracker = isSet(value) && isSet(held) ? value.filter((member) => held.includes(member)) : held;
    if (undone) baselines[trackerField] = { document: stated, tracker: fingerprint(field, tracker), undone };
    else if (isEmpty(stated)) delete baselines[trackerField];
    else baselines[trackerField] = { document: stated, tracker: fingerprint(field, tracker) };
  }
  return { ...marker, baselines };
}
