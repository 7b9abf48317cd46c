import { z } from 'zod';
import { ServiceError, type ServiceErrorKind } from '../../model/errors.js';

export const graphError = z.object({
  message: z.string(),
  type: z.string().optional(),
  path: z.array(z.union([z.string(), z.number()])).nullish(),
});
export type GitHubGraphError = z.infer<typeof graphError>;

export class GitHubError extends ServiceError {
  /** GraphQL's error type, such as `STALE_DATA`, or the HTTP status, such as `'422'`. Null when there was no answer. */
  readonly code: string | null;

  constructor(kind: ServiceErrorKind, message: string, options: { code?: string; retryAt?: number } = {}) {
    super(kind, message, options);
    this.code = options.code ?? null;
  }
}

export interface GitHubReply {
  data: unknown;
  /** What a GraphQL answer lists beside its data. */
  errors: { raw: GitHubGraphError; error: GitHubError }[];
}

/** Secondary limits and the hidden limit on creation have no type or status of their own. */
const THROTTLE = /rate limit|abuse detection|submitted too quickly/i;
const SERVER_FAULT = /something went wrong|timeout|timed out|try again/i;

const KIND_BY_TYPE: Readonly<Record<string, ServiceErrorKind>> = {
  RATE_LIMIT: 'throttled',
  RATE_LIMITED: 'throttled',
  FORBIDDEN: 'auth',
  INSUFFICIENT_SCOPES: 'auth',
  UNAUTHORIZED: 'auth',
  NOT_FOUND: 'not-found',
  INTERNAL: 'transient',
  RESOURCE_LIMITS_EXCEEDED: 'transient',
  SERVICE_UNAVAILABLE: 'transient',
};

export function kindOfGraphError({ type, message }: GitHubGraphError): ServiceErrorKind {
  // Types come first, because a message can quote a name or title of ours.
  const kind = KIND_BY_TYPE[type ?? ''];
  if (kind && kind !== 'auth') return kind;
  if (THROTTLE.test(message)) return 'throttled';
  return kind ?? (type === undefined && SERVER_FAULT.test(message) ? 'transient' : 'permanent');
}

export function kindOfStatus(status: number, message: string, headers: Headers): ServiceErrorKind {
  if (status >= 500 || status === 408) return 'transient';
  if (status === 429 || THROTTLE.test(message)) return 'throttled';
  if (status === 403 && (headers.has('retry-after') || exhaustedUntil(headers) !== null)) return 'throttled';
  if (status === 401 || status === 403) return 'auth';
  return status === 404 || status === 410 ? 'not-found' : 'permanent';
}

/** When the hourly budget is refilled, if this answer used the last of it. */
export function exhaustedUntil(headers: Headers): number | null {
  const reset = Number(headers.get('x-ratelimit-reset'));
  return headers.get('x-ratelimit-remaining') === '0' && reset > 0 ? reset * 1000 : null;
}

/** No limit of GitHub's spans more than an hour. The margin is for a clock that differs from ours. */
const LONGEST_WAIT_MS = 65 * 60_000;

/** GitHub's rule: `retry-after`, else the reset time, else a minute that doubles with each refusal in a row. */
export function retryTime(headers: Headers, now: number, refusals: number): number {
  const asked = Number(headers.get('retry-after')) * 1000;
  const untilReset = (exhaustedUntil(headers) ?? now) - now;
  const backOff = Math.min(60_000 * 2 ** refusals, 3_600_000);
  return now + Math.min([asked, untilReset].find((wait) => wait > 0) ?? backOff, LONGEST_WAIT_MS);
}
