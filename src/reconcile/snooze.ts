import { addDays, type Day, isDay } from '../model/day.js';
import { type Issue, markerOf } from '../model/issue.js';
import type { Item } from '../model/item.js';
import type { PlanInput } from './input.js';

type SnoozeInput = Pick<PlanInput, 'trackerFields' | 'today' | 'snoozeDays'>;

/**
 * The day on which a run first saw the snooze label on the issue; null without the label, or once its time is up.
 * The day is kept as the label's baseline, so it needs no ledger. Null asks the merge to take the label off.
 */
export function snoozedSince(issue: Issue, { trackerFields, today, snoozeDays }: SnoozeInput): Day | null {
  const label = trackerFields.find(({ field }) => field === 'snooze');
  if (!label || !issue.values[label.id]) return null;
  const stored = markerOf(issue)?.baselines[label.id]?.document;
  // A stored day can be in the future, after a run on a wrong clock.
  const since = typeof stored === 'string' && isDay(stored) && stored < today ? stored : today;
  return today < addDays(since, snoozeDays) ? since : null;
}

/** The later of the document's own snooze and the label's. */
export function snoozedUntil(item: Item, issue: Issue, input: SnoozeInput): Day | null {
  const since = issue.closure === null && issue.lifecycle === 'live' ? snoozedSince(issue, input) : null;
  const until = since && addDays(since, input.snoozeDays);
  return until && until > (item.snoozedUntil ?? '') ? until : item.snoozedUntil;
}
