import { isIP } from 'node:net';
import { Redis, type RedisOptions } from 'ioredis';
import { InputError, messageOf, ServiceError } from '../../src/model/errors.js';
import { type Logger, silentLogger } from '../../src/model/service.js';
import { KEY_PREFIX } from '../../src/state/ledgers/redis.js';

const CONNECT_TIMEOUT_MS = 4000;
/** Longer than any blocking command or parse, so only a connection that has died in silence meets it. */
const SOCKET_TIMEOUT_MS = 120_000;
const PROBE_EVERY_MS = 250;
/** A Redis that leaves a probe unanswered for this long counts as frozen. */
const SILENT_MS = 2000;

interface RedisConnectionOptions {
  logger?: Logger;
  /** A Redis that takes no writes is good enough. */
  readOnly?: boolean;
  /** Shortens the wait for the first answer. */
  waitMs?: number;
}

/** No message quotes the URL: it may hold a password. */
function parseUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : null;
  const isSound = url && /^rediss?:$/.test(url.protocol) && url.hostname && /^(\/\d*)?$/.test(url.pathname);
  if (isSound && !url.hash && !url.search.includes('@') && !/%(?![\da-f]{2})/i.test(url.password)) return url;
  throw new InputError(
    'REDIS_URL is not a Redis URL. Write redis://host:6379/0, or rediss://:password@host:6379/0 for TLS, ' +
      'and percent-encode the password.',
  );
}

/** Node reports a name with several addresses as an AggregateError that has no message. */
const reasonOf = (error: unknown): string =>
  error instanceof AggregateError ? reasonOf(error.errors[0]) : messageOf(error).replace(/\.$/, '');

function refusal(address: string, error: unknown): ServiceError {
  const reason = reasonOf(error);
  if (/WRONGPASS|NOAUTH|NOPERM|AUTH /.test(reason)) {
    return new ServiceError('auth', `Redis at ${address} refused the login. Check the user and password in REDIS_URL.`);
  }
  const advice = /certificate/i.test(reason)
    ? 'For a private authority, name its certificate in NODE_EXTRA_CA_CERTS.'
    : 'Start it, correct REDIS_URL, or unset that to run without Redis.';
  return new ServiceError('transient', `Redis at ${address} cannot be reached: ${reason}. ${advice}`);
}

/** Fails within seconds at the start. After that it reconnects for ever, and commands wait for it. */
export class RedisConnection {
  readonly redis: Redis;
  /** Safe to show. */
  readonly address: string;
  #isInUse = false;
  readonly #copies = new Set<Redis>();
  #problem: string | null = null;
  /** Since the last probe that passed. */
  #failingMs = 0;
  #probes: NodeJS.Timeout | undefined;

  private constructor(url: URL) {
    this.address = `${url.hostname}:${url.port || 6379}`;
    const isName = isIP(url.hostname.replace(/[[\]]/g, '')) === 0;
    this.redis = new Redis(url.href, {
      lazyConnect: true,
      connectTimeout: CONNECT_TIMEOUT_MS,
      socketTimeout: SOCKET_TIMEOUT_MS,
      // The default would keep a closing process alive for two seconds when the socket is already dead.
      disconnectTimeout: 100,
      maxRetriesPerRequest: null,
      // BullMQ's copies of the connection share this, and one that it revives as it closes would retry for ever.
      retryStrategy: (tries) => (this.#isInUse ? Math.min(tries * 100, 2000) : null),
      // Hosted services route by server name, which Node does not send unasked.
      ...(url.protocol === 'rediss:' && isName ? { tls: { servername: url.hostname } } : {}),
    });
    // This connection reports outages. A copy that BullMQ no longer listens to would print a stack for each try.
    const duplicate = this.redis.duplicate.bind(this.redis);
    this.redis.duplicate = ((options?: Partial<RedisOptions>) => {
      const copy = duplicate(options).on('error', () => {});
      this.#copies.add(copy);
      return copy;
    }) as Redis['duplicate'];
    // Every queue listens to this one connection.
    this.redis.setMaxListeners(0);
  }

  static async open(url: string, options: RedisConnectionOptions = {}): Promise<RedisConnection> {
    const { logger = silentLogger, readOnly = true, waitMs = CONNECT_TIMEOUT_MS } = options;
    const connection = new RedisConnection(parseUrl(url));
    await connection.#establish(Math.min(CONNECT_TIMEOUT_MS, Math.max(SILENT_MS, waitMs)));
    connection.#keepProbing(logger, readOnly);
    return connection;
  }

  /** Why Redis cannot be used now, if it cannot. */
  get problem(): string | null {
    return this.#problem;
  }

  /** Commands wait without limit, which suits a worker. This rejects once Redis has been failing for `waitMs`. */
  async unlessFailing<T>(task: Promise<T>, waitMs: number): Promise<T> {
    let timer: NodeJS.Timeout | undefined;
    const failure = new Promise<never>((_resolve, reject) => {
      timer = setInterval(() => {
        if (this.#problem === null || this.#failingMs < waitMs) return;
        reject(new ServiceError('transient', `${this.#problem} Nothing is lost: run again when it is back.`));
      }, 50);
    });
    try {
      return await Promise.race([task, failure]);
    } catch (error) {
      const isReply = error instanceof Error && error.name === 'ReplyError';
      throw isReply ? new ServiceError('transient', this.#refused(error)) : error;
    } finally {
      clearInterval(timer);
    }
  }

  close(): void {
    this.#isInUse = false;
    clearInterval(this.#probes);
    for (const redis of [this.redis, ...this.#copies]) redis.disconnect();
  }

  readonly #refused = (error: unknown): string =>
    `Redis at ${this.address} refuses commands: ${reasonOf(error).replace(/\.? script: .*/, '')}.`;

  async #establish(timeoutMs: number): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    try {
      await new Promise<void>((resolve, reject) => {
        timer = setTimeout(reject, timeoutMs, new Error(`no answer in ${timeoutMs / 1000} s`));
        // The event gives the cause, and is the only sign that the database could not be selected.
        this.redis.on('error', reject);
        this.redis.connect().then(resolve, reject);
      });
      this.#isInUse = true;
    } catch (error) {
      this.close();
      throw refusal(this.address, error);
    } finally {
      clearTimeout(timer);
    }
  }

  /** The probe is a write that changes nothing, so a Redis that is full, or cannot save, refuses it. */
  #keepProbing(logger: Logger, readOnly: boolean): void {
    const { redis, address } = this;
    const setProblem = (problem: string | null) => {
      if (!this.#isInUse) return;
      if (problem === null && this.#problem !== null) logger.info({}, `Redis at ${address} is back.`);
      if (problem !== null && this.#problem === null) logger.error({}, `${problem} Work waits until it is back.`);
      if (problem === null) this.#failingMs = 0;
      this.#problem = problem;
    };
    let unansweredMs: number | null = null;
    const probe = async () => {
      unansweredMs = 0;
      const reply = readOnly ? redis.ping() : redis.set(`${KEY_PREFIX}:probe`, '', 'XX');
      setProblem(await reply.then(() => null, this.#refused));
      unansweredMs = null;
    };
    // Time is counted in ticks, so that a long parse in this process is not taken for silence on the part of Redis.
    this.#probes = setInterval(() => {
      this.#failingMs += PROBE_EVERY_MS;
      if (unansweredMs === null) return void probe();
      unansweredMs += PROBE_EVERY_MS;
      if (unansweredMs >= SILENT_MS && redis.status === 'ready') setProblem(`Redis at ${address} does not answer.`);
    }, PROBE_EVERY_MS).unref();
    redis.on('reconnecting', () => setProblem(`Redis at ${address} has gone away.`));
  }
}
