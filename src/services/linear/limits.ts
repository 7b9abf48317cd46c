import type { Charge } from '../../model/service.js';
import type { LinearSecret } from './credential.js';
import type { LinearConnection } from './options.js';

const MINUTE_MS = 60_000;
const HOUR_MS = 3_600_000;
const REQUESTS_PER_HOUR = { apiKey: 2500, accessToken: 5000 };
const UNPACED_WRITES_PER_MINUTE = 1000;

/** No request of ours costs more, of the 10,000 that Linear allows one. */
export const MOST_POINTS = 8000;

export function requestCharges({ writesPerMinute = 0 }: LinearConnection, { kind }: LinearSecret): Charge[] {
  if (writesPerMinute >= UNPACED_WRITES_PER_MINUTE) return [];
  return [{ budget: 'requests', cost: 1, limit: REQUESTS_PER_HOUR[kind], windowMs: HOUR_MS }];
}

export function batchCharges({ writesPerMinute, createsPerHour }: LinearConnection, creates: number): Charge[] {
  const gapMs = writesPerMinute ? Math.floor(MINUTE_MS / writesPerMinute) : 0;
  const charges = [
    { budget: 'batches', cost: 1, limit: 1, windowMs: gapMs },
    { budget: 'creates', cost: createsPerHour ? creates : 0, limit: createsPerHour ?? 0, windowMs: HOUR_MS },
  ];
  return charges.filter(({ cost, windowMs }) => cost > 0 && windowMs > 0);
}

const numberIn = (headers: Headers, name: string): number => Number.parseFloat(headers.get(name) ?? '');

/**
 * How long until the budgets, which refill steadily over an hour, cover any next request. Linear's own count is the
 * one to go by, since a user's other tools spend from the same budgets.
 */
export function refillMs(headers: Headers): number {
  const waitFor = (budget: string, needed: number) => {
    const limit = numberIn(headers, `x-ratelimit-${budget}-limit`);
    const lacking = Math.min(needed, limit) - numberIn(headers, `x-ratelimit-${budget}-remaining`);
    return lacking > 0 && limit > 0 ? Math.min(Math.ceil((lacking / limit) * HOUR_MS), HOUR_MS) : 0;
  };
  return Math.max(waitFor('requests', 1), waitFor('complexity', MOST_POINTS));
}

/** The larger of the shares that a request took of the two hourly budgets. */
export function shareUsed(headers: Headers, { kind }: LinearSecret): number {
  const requests = numberIn(headers, 'x-ratelimit-requests-limit') || REQUESTS_PER_HOUR[kind];
  return Math.max(
    1 / requests,
    numberIn(headers, 'x-complexity') / numberIn(headers, 'x-ratelimit-complexity-limit') || 0,
  );
}

/** When to come back after a refusal. `Retry-After` is in seconds, and a reset in epoch milliseconds. */
export function retryTime(headers: Headers, now: number): number {
  const asked = numberIn(headers, 'retry-after') * 1000;
  if (asked > 0) return now + Math.min(asked, HOUR_MS);
  const endpointIsSpent = numberIn(headers, 'x-ratelimit-endpoint-requests-remaining') === 0;
  const endpointWait = (endpointIsSpent && numberIn(headers, 'x-ratelimit-endpoint-requests-reset') - now) || 0;
  return now + Math.min(Math.max(MINUTE_MS, refillMs(headers), endpointWait), HOUR_MS);
}
