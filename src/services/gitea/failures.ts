import { ServiceError, type ServiceErrorKind } from '../../model/errors.js';
import { LONGEST_THROTTLE_MS } from '../../model/service.js';
import { oneLine } from '../../model/words.js';

const DEFAULT_WAIT_MS = 60_000;

/** A refusal by Gitea itself. An error page of a proxy in front of it is a plain `ServiceError`. */
export class GiteaRefusal extends ServiceError {
  readonly status: number;

  constructor(kind: ServiceErrorKind, message: string, status: number) {
    super(kind, message);
    this.status = status;
  }
}

export const isRefusal = (error: unknown, ...statuses: number[]): error is GiteaRefusal =>
  error instanceof GiteaRefusal && statuses.includes(error.status);

/** For `catch`, where what is missing is an answer too. */
export function nullIfMissing(error: unknown): null {
  if (isRefusal(error, 404)) return null;
  throw error;
}

interface FailedRequest {
  /** `POST /repos/acme/shop/issues`. */
  route: string;
  host: string;
  tokenEnv: string;
  now: number;
}

/** `said` is the `message` of a JSON reply, and null for any other reply. */
export function failureOf({ status, headers }: Response, said: string | null, request: FailedRequest): ServiceError {
  const { route, host, tokenEnv, now } = request;
  if (status === 429) {
    // Gitea has no rate limit, but Codeberg and other servers put one in front of it.
    const retryAt = now + Math.min(Number(headers.get('retry-after')) * 1000 || DEFAULT_WAIT_MS, LONGEST_THROTTLE_MS);
    const message = `The rate limit of ${host} allows no more until ${new Date(retryAt).toISOString()}.`;
    return new ServiceError('throttled', message, { retryAt });
  }
  const reason = oneLine(said ?? '', 300)?.replace(/\.$/, '');
  const answer = `Gitea at ${host} answered ${route} with ${status}${reason ? `: ${reason}` : ''}.`;
  if (status >= 500 || status === 408) return new ServiceError('transient', answer);
  if (said === null) return new ServiceError('permanent', `${answer} That is not its API speaking: check apiUrl.`);
  if (status === 401) return new GiteaRefusal('auth', `${answer} Put a valid token in ${tokenEnv}.`, status);
  if (status === 403) {
    return new GiteaRefusal('auth', `${answer} The token in ${tokenEnv}, or its user, lacks that permission.`, status);
  }
  return new GiteaRefusal(status === 404 ? 'not-found' : 'permanent', answer, status);
}
