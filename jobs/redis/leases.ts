import { randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';
import { DAY_MS } from '../../src/model/day.js';
import type { Logger } from '../../src/model/service.js';
import { KEY_PREFIX } from '../../src/state/ledgers/redis.js';
import type { Lease, Leases } from '../run/leases.js';

/**
 * The epoch changes whenever Redis may have forgotten something: at a restart, a failover or a flush. Each holder's
 * name begins with the epoch that it was taken in, so every job queued before such a loss is void after it.
 * No term is longer than a day, so a lease with more left was taken while Redis's own clock ran fast.
 *
 * KEYS: the epoch's mark, the lease, its last holder. ARGV: a fresh mark, the holder, the term.
 */
const PRELUDE = `
redis.call('SET', KEYS[1], ARGV[1], 'NX')
local info = redis.pcall('INFO', 'server')
local boot = type(info) == 'string' and string.match(info, 'run_id:(%x+)') or ''
local epoch = string.sub(redis.sha1hex(boot .. redis.call('GET', KEYS[1])), 1, 12)
local isCurrent = string.sub(ARGV[2], 1, 12) == epoch
if redis.call('PTTL', KEYS[2]) > ${DAY_MS} then redis.call('PEXPIRE', KEYS[2], ARGV[3]) end
local holder = redis.call('GET', KEYS[2])
local function keep()
  redis.call('SET', KEYS[2], ARGV[2], 'PX', ARGV[3])
  redis.call('SET', KEYS[3], ARGV[2], 'PX', 100 * ARGV[3])
end
`;

const scriptThatKeepsIf = (condition: string): string =>
  `${PRELUDE} if ${condition} then keep() return {epoch, 1} end return {epoch, 0}`;

const SCRIPTS = {
  readEpoch: scriptThatKeepsIf('false'),
  take: scriptThatKeepsIf('isCurrent and (not holder or holder == ARGV[2])'),
  join: scriptThatKeepsIf('isCurrent and holder == ARGV[2]'),
  // A lease that Redis forgot is put back. It authorises no job, and keeps others off while one is still active.
  // One that lapsed, as it may during a long parse, is as good as before if nobody has had it since.
  renew: scriptThatKeepsIf(
    `holder == ARGV[2] or not holder and (not isCurrent or redis.call('GET', KEYS[3]) == ARGV[2])`,
  ),
};

const RELEASE = `for _, key in ipairs(KEYS) do if redis.call('GET', key) == ARGV[1] then redis.call('DEL', key) end end`;

const keysOf = (name: string): string[] => ['held', 'last'].map((kind) => `${KEY_PREFIX}:lease:${kind}:${name}`);

/** Leases among all the processes that share a Redis. */
export class RedisLeases implements Leases {
  readonly #redis: Redis;
  readonly #termMs: number;
  readonly #logger: Logger;
  #epoch = '';
  #withheldUntil = 0;

  private constructor(redis: Redis, termMs: number, logger: Logger) {
    this.#redis = redis;
    this.#termMs = Math.ceil(termMs);
    this.#logger = logger;
  }

  static async open(redis: Redis, termMs: number, logger: Logger): Promise<RedisLeases> {
    const leases = new RedisLeases(redis, termMs, logger);
    await leases.#runScript('readEpoch', '', '');
    return leases;
  }

  async take(name: string): Promise<Lease | null> {
    if (performance.now() < this.#withheldUntil) return null;
    const holder = `${this.#epoch}-${randomUUID()}`;
    if (!(await this.#runScript('take', name, holder))) return null;
    const renewal = this.#keepRenewing(name, holder);
    const release = async () => {
      clearInterval(renewal);
      await this.#redis.eval(RELEASE, 2, ...keysOf(name), holder);
    };
    return { holder, release };
  }

  /** The job renews the lease too, so that it outlives the run's own process for as long as the job is active. */
  async under<T>(name: string, holder: string, task: () => Promise<T>): Promise<T | null> {
    if (!(await this.#runScript('join', name, holder))) return null;
    const renewal = this.#keepRenewing(name, holder);
    try {
      return await task();
    } finally {
      clearInterval(renewal);
    }
  }

  #keepRenewing(name: string, holder: string): NodeJS.Timeout {
    // A failure shows when the next job finds the lease gone.
    const renew = () => this.#redis.status === 'ready' && this.#runScript('renew', name, holder).catch(() => {});
    return setInterval(() => void renew(), this.#termMs / 6).unref();
  }

  async #runScript(script: keyof typeof SCRIPTS, name: string, holder: string): Promise<boolean> {
    const keys = [`${KEY_PREFIX}:epoch`, ...keysOf(name)];
    const reply = await this.#redis.eval(SCRIPTS[script], keys.length, ...keys, randomUUID(), holder, this.#termMs);
    const [epoch, isKept] = reply as [string, number];
    if (this.#epoch !== '' && epoch !== this.#epoch) {
      this.#logger.warn(
        {},
        'Redis was restarted or emptied. Nothing new starts until the jobs in hand are known again.',
      );
      this.#withheldUntil = performance.now() + this.#termMs;
    }
    this.#epoch = epoch;
    return isKept === 1;
  }
}
