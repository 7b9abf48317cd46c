import type { Charge } from '../../model/service.js';
import type { GitHubConnection } from './options.js';

/** Larger aliased requests run into GitHub's resource limits, and then nobody knows which of them landed. */
export const MUTATIONS_PER_REQUEST = 5;

const WRITES_PER_MINUTE = 60;
/** Of what notifies people. GitHub has blocked imports that went faster, well within its published limits. */
export const CREATES_PER_MINUTE = 20;

/** The mutations of one request. Each alias counts, since GitHub is taken to count them too. */
export interface RequestCost {
  writes: number;
  /** Those that make new content of any kind. */
  creates: number;
  /** Those that make an issue, a pull request or a comment. */
  notifying: number;
}

/** A window just long enough for one full request spreads a minute's mutations over the minute. */
const spread = (budget: string, cost: number, perMinute: number): Charge => ({
  budget,
  cost,
  limit: MUTATIONS_PER_REQUEST,
  windowMs: Math.floor((MUTATIONS_PER_REQUEST * 60_000) / perMinute),
});

/** `turnMs` is the longest that the pace by the minute can make this request wait. */
export function chargesFor({ writesPerMinute, createsPerHour }: GitHubConnection, cost: RequestCost) {
  const perMinute = writesPerMinute ?? WRITES_PER_MINUTE;
  const byMinute = [
    { budget: 'requests', cost: 1, limit: 1, windowMs: Math.floor(60_000 / perMinute) },
    spread('writes', cost.writes, perMinute),
    spread('notifying', writesPerMinute === undefined ? cost.notifying : 0, CREATES_PER_MINUTE),
  ].filter((charge) => charge.cost > 0 && charge.windowMs > 0);
  const byHour = { budget: 'creates', cost: cost.creates, limit: createsPerHour, windowMs: 3_600_000 };
  return {
    charges: cost.creates > 0 ? [...byMinute, byHour] : byMinute,
    turnMs: Math.max(0, ...byMinute.map(({ windowMs }) => windowMs)),
  };
}
