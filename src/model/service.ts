import type { Cache } from './cache.js';

export interface Clock {
  /** Epoch milliseconds. */
  now(): number;
  sleep(ms: number): Promise<void>;
}

/** How far the clocks of two machines may disagree. */
export const CLOCK_SKEW_MS = 15 * 60_000;

/** A record of the past that is dated in the future was written on a clock that ran fast. Its time means nothing. */
export const isFromFastClock = (time: number, now: number): boolean => time > now + CLOCK_SKEW_MS;

/** Rate limits are counted by the hour. A longer wait comes from a wrong clock, or is not worth making. */
export const LONGEST_THROTTLE_MS = 2 * 3_600_000;

type LogMethod = (fields: Record<string, unknown>, message: string) => void;

export interface Logger {
  debug: LogMethod;
  info: LogMethod;
  warn: LogMethod;
  error: LogMethod;
}

export const silentLogger: Logger = { debug() {}, info() {}, warn() {}, error() {} };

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

/** Differs whenever what it stands for may have changed. Null says nothing: the last one still holds. */
export type Stamp = string | null;

/** What one request used of its credential's hourly allowance. */
export interface Usage {
  /** Names it: the credential, and which of its allowances if it has several. */
  allowance: string;
  /** 1 is the whole allowance. */
  share: number;
}

/** What a client of an outside service is given. */
export interface ServiceContext {
  clock: Clock;
  rateLimiter: RateLimiter;
  logger: Logger;
  cache: Cache;
  /** Called once for each HTTP request. A service that states no allowance gives no `usage`. */
  countRequest(service: string, outcome: 'ok' | 'throttled' | 'failed', usage?: Usage): void;
}

/** The only place that secrets come from. */
export type Environment = Readonly<Record<string, string | undefined>>;
