import type { Redis } from 'ioredis';
import {
  type Charge,
  CLOCK_SKEW_MS,
  type Clock,
  LONGEST_THROTTLE_MS,
  type RateLimiter,
} from '../../src/model/service.js';
import { KEY_PREFIX } from '../../src/state/ledgers/redis.js';

/** KEYS[1] is the hold and ARGV[1] is now. What a fast clock dated counts as past, as in `isFromFastClock`. */
const PRELUDE = `
local now = tonumber(ARGV[1])
local function trusted(time, ahead) return time > now + ahead + ${CLOCK_SKEW_MS} and -math.huge or time end
local heldUntil = trusted(tonumber(redis.call('GET', KEYS[1]) or 0), ${LONGEST_THROTTLE_MS})`;

/**
 * KEYS: the hold, then a list of "time cost" spends and its total for each charge.
 * ARGV: now, then each charge's cost, limit and window. It mirrors `MemoryRateLimiter`, and a test holds the two equal.
 */
const TAKE = `${PRELUDE}
local wait = math.max(0, heldUntil - now)
local function spendAt(spends, index)
  local at, cost = string.match(redis.call('LINDEX', spends, index) or '', '(%S+) (%S+)')
  return at and trusted(tonumber(at), 0), tonumber(cost or '')
end
local count, totals = (#KEYS - 1) / 2, {}
for i = 1, count do
  local spends, window = KEYS[2 * i], tonumber(ARGV[3 * i + 1])
  local total = tonumber(redis.call('GET', KEYS[2 * i + 1]) or 0)
  local at, cost = spendAt(spends, 0)
  while at and at + window <= now do
    redis.call('LPOP', spends)
    total = total - cost
    at, cost = spendAt(spends, 0)
  end
  totals[i] = at and total or 0
  redis.call('SET', KEYS[2 * i + 1], totals[i], 'PX', math.ceil(window) + 60000)
  local excess, index = totals[i] + ARGV[3 * i - 1] - ARGV[3 * i], 0
  while at and excess > 0 do
    excess, index = excess - cost, index + 1
    wait = math.max(wait, at + window - now)
    at, cost = spendAt(spends, index)
  end
end
if wait > 0 then return math.ceil(wait) end
for i = 1, count do
  redis.call('RPUSH', KEYS[2 * i], ARGV[1] .. ' ' .. ARGV[3 * i - 1])
  redis.call('PEXPIRE', KEYS[2 * i], math.ceil(ARGV[3 * i + 1]) + 60000)
  redis.call('SET', KEYS[2 * i + 1], totals[i] + ARGV[3 * i - 1], 'KEEPTTL')
end
return 0`;

const HOLD = `${PRELUDE}
if tonumber(ARGV[2]) > heldUntil then redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3]) end`;

const keyOf = (credential: string, name: string): string => `${KEY_PREFIX}:pace:v1:${credential}:${name}`;

/** Sliding windows that every process shares. */
export class RedisRateLimiter implements RateLimiter {
  readonly #redis: Redis;
  readonly #clock: Clock;

  constructor(redis: Redis, clock: Clock) {
    this.#redis = redis;
    this.#clock = clock;
  }

  async take(credential: string, charges: readonly Charge[]): Promise<number> {
    const names = ['hold', ...charges.flatMap(({ budget }) => [`spends:${budget}`, `total:${budget}`])];
    const keys = names.map((name) => keyOf(credential, name));
    const figures = charges.flatMap(({ cost, limit, windowMs }) => [cost, limit, windowMs]);
    return Number(await this.#redis.eval(TAKE, keys.length, ...keys, this.#clock.now(), ...figures));
  }

  async hold(credential: string, until: number): Promise<void> {
    const now = this.#clock.now();
    const ms = Math.min(Math.ceil(until - now), LONGEST_THROTTLE_MS);
    if (ms > 0) await this.#redis.eval(HOLD, 1, keyOf(credential, 'hold'), now, now + ms, ms + 60_000);
  }
}
