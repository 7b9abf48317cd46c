import type { Day } from '../model/day.js';
import type { Field, Value } from '../model/issue.js';
import { type Item, isFinished } from '../model/item.js';
import type { Home, Identity } from '../model/marker.js';
import { handleOf } from '../model/people.js';
import { documentUrl } from '../model/source.js';
import type { PlanInput } from './input.js';
import { renderBody, withId } from './issue-body.js';
import type { ItemSide } from './matching/sides.js';

/** What a document asks of one issue. It is plain data, and travels in the apply job. */
export interface Intent {
  project: string;
  home?: Home | undefined;
  identity: Identity;
  /** For a create whose key another issue was born under. */
  born?: string | undefined;
  /** As in the marker, which keeps what it has if this is left out. */
  finishedAlike?: readonly string[] | undefined;
  /** As in the marker. */
  source?: string | undefined;
  adopted: boolean;
  committedAt: string | null;
  branch: string | null;
  target: Day | null;
  /** A field that is left out is not looked at. */
  values: Partial<Record<Field, Value>>;
  /** By tracker field id: the person's edit that `--prefer doc` overrules. A later edit is not covered by it. */
  overrule: Record<string, Value>;
}

/** What every intent of a run has in common. */
export type Stamp = Pick<Intent, 'project' | 'home' | 'committedAt' | 'branch'>;

type Wording = Pick<PlanInput, 'today' | 'people' | 'trackerFields' | 'webUrl' | 'idInTitle'>;

/** A field of the document, or one of the item's own properties, for a board field that is mapped to it. */
function mappedField(item: Item, name: string): string | null {
  const builtIn = {
    id: item.id,
    path: item.path,
    section: item.section.at(-1),
    milestone: item.milestone,
    owner: item.owners.join(', '),
  };
  const fields = Object.entries({ ...builtIn, ...item.fields });
  return fields.findLast(([written]) => written.toLowerCase() === name.toLowerCase())?.[1] || null;
}

/**
 * All that the item states but its dependencies, which wait for the issues at their other ends. `trackerDueDate` is
 * given when the item is not overdue before that day, whatever its target.
 */
export function valuesOf(item: Item, trackerDueDate: Day | null, wording: Wording): Intent['values'] {
  const { today, people, trackerFields } = wording;
  if (isFinished(item.status)) return { status: item.status, overdue: null };
  const due = trackerDueDate ?? item.target;
  const values: Intent['values'] = {
    title: wording.idInTitle ? withId(item) : item.title,
    body: renderBody(item, wording),
    status: item.status,
    priority: item.priority,
    target: item.target,
    owners: [...new Set(item.owners.flatMap((owner) => handleOf(people, owner) ?? []))],
    milestone: item.milestone,
    overdue: due !== null && due < today ? 'overdue' : null,
  };
  for (const { field } of trackerFields) {
    if (field.startsWith('field:')) values[field] = mappedField(item, field.slice('field:'.length));
  }
  return values;
}

export function sourceOf({ path, line, lastLine = line }: Item, { permalinks }: Pick<PlanInput, 'permalinks'>) {
  if (!permalinks) return undefined;
  return documentUrl(permalinks.files, path, { line }) + (lastLine > line ? `-L${lastLine}` : '');
}

export function intentOf(
  stamp: Stamp,
  { identity, item }: ItemSide,
  values: Intent['values'],
  adopted = false,
): Intent {
  return { identity, adopted, target: item.target, values, overrule: {}, ...stamp };
}
