import type { Day } from '../model/day.js';
import type { Document } from '../model/document.js';
import type { Issue, TrackerField } from '../model/issue.js';
import type { Item, Priority } from '../model/item.js';
import type { Home } from '../model/marker.js';
import type { People } from '../model/people.js';
import type { Revision, Snapshot } from '../model/source.js';
import type { Approvals } from './approvals.js';

/** What a person lifts or narrows for one run by hand. */
export interface Overrides {
  prefer?: 'doc' | undefined;
  item?: string | undefined;
  allowCreates?: number | undefined;
  allowCloses?: number | undefined;
  allowUpdates?: number | undefined;
  allowReopens?: number | undefined;
  allowLostDocuments?: boolean | undefined;
  allowStale?: boolean | undefined;
  allowPublic?: boolean | undefined;
  allowSameTitle?: boolean | undefined;
  recreate?: boolean | undefined;
  retract?: boolean | undefined;
  reclaim?: boolean | undefined;
  renamedFrom?: string | undefined;
}

/** All that a plan is made from, beside the matching. */
export interface PlanInput {
  /** The project's permanent id. */
  project: string;
  home: Home | null;
  today: Day;
  timezone: string;
  people: People;
  trackerFields: readonly TrackerField[];
  /** A blank file is left out: it counts as gone. */
  documents: readonly Document[];
  /** As in `MatchInput`. They are not among `documents`. */
  blankPaths?: readonly string[];
  revision: Revision | null;
  webUrl: string | null;
  permalinks: Snapshot['permalinks'];
  /** All that were fetched, and those of them whose marker is this project's. */
  issues: readonly Issue[];
  ours: readonly Issue[];
  onRemoved(path: string): 'flag' | 'close';
  minPriority: Priority | null;
  unsure: 'create' | 'ask';
  idInTitle: boolean;
  snoozeDays: number;
  /** What a person does to bring a tracker's change into the document, as a phrase: `run "debtsync pull"`. */
  howToPull: string;
  /** Whether someone's open issue with the same title holds back a create. */
  holdsSameTitle: boolean;
  /** Whether a name in a marker is that of a project in this configuration. */
  isConfigured: (project: string) => boolean;
  overrides: Overrides;
  /** What people have ticked on the dashboard, if there is one. */
  approvals?: Approvals | undefined;
}

/** Whether `--item` means this one. */
export function isSelected(item: Pick<Item, 'key' | 'id' | 'path'> & { line?: number }, selector?: string): boolean {
  if (selector === undefined) return true;
  const names = [item.key, item.id, `${item.path}:${item.line}`];
  return names.some((name) => name?.toLowerCase() === selector.toLowerCase());
}
