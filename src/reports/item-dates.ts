import { type Day, isDay } from '../model/day.js';
import type { Item } from '../model/item.js';

const RECORDED_ON =
  /^(?:date )?(?:created|added|opened|identified|discovered|reported|logged)(?:[ _](?:on|at|date))?$/i;

export const earliest = (days: readonly (Day | null | undefined)[]): Day | null =>
  days.flatMap((day) => day ?? []).sort()[0] ?? null;

/** The day that the item's own `Created` field, or the like, states. */
export const recordedOn = ({ fields }: Item): Day | null =>
  earliest(
    Object.entries(fields)
      .flatMap(([name, text]) => (RECORDED_ON.test(name) ? text.slice(0, 10) : []))
      .filter(isDay),
  );
