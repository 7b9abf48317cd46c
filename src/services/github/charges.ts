import type { Charge } from '../../model/service.js';
import type { GitHubConnection } from './options.js';

/** Larger aliased requests run into GitHub's resource limits, and then nobody knows which of them landed. */
export const MUTATIONS_PER_REQUEST = 5;

/** What one request costs. Each alias counts, since GitHub is taken to count them too. */
export function chargesFor(connection: GitHubConnection, writes: number, creates: number): Charge[] {
  const gapMs = 60_000 / connection.writesPerMinute;
  const charges = [
    { budget: 'requests', cost: 1, limit: 1, windowMs: Math.floor(gapMs) },
    // A window just long enough for one full request spreads a minute's writes over the minute.
    {
      budget: 'writes',
      cost: writes,
      limit: MUTATIONS_PER_REQUEST,
      windowMs: Math.floor(gapMs * MUTATIONS_PER_REQUEST),
    },
    { budget: 'creates', cost: creates, limit: connection.createsPerHour, windowMs: 3_600_000 },
  ];
  return charges.filter(({ cost, windowMs }) => cost > 0 && windowMs > 0);
}
