export interface Clock {
  /** Epoch milliseconds. */
  now(): number;
  sleep(ms: number): Promise<void>;
}

type LogMethod = (fields: Record<string, unknown>, message: string) => void;

export interface Logger {
  debug: LogMethod;
  info: LogMethod;
  warn: LogMethod;
  error: LogMethod;
}

/** `cost` units of a budget that allows `limit` in any `windowMs`. */
export interface Charge {
  budget: string;
  cost: number;
  limit: number;
  windowMs: number;
}

/** Rate limits, shared by every worker that uses a credential. A credential is named by a hash, never by its secret. */
export interface RateLimiter {
  /** Takes every charge and returns 0; or takes none and returns the milliseconds to wait before asking again. */
  take(credential: string, charges: readonly Charge[]): Promise<number>;
  /** The service said stop: nothing can be taken for this credential before `until`. */
  hold(credential: string, until: number): Promise<void>;
}

/** What a client of an outside service is given. */
export interface ServiceContext {
  clock: Clock;
  rateLimiter: RateLimiter;
  logger: Logger;
  /** Called once for each HTTP request. */
  countRequest(service: string, outcome: 'ok' | 'throttled' | 'failed'): void;
}

/** The only place that secrets come from. */
export type Environment = Readonly<Record<string, string | undefined>>;
