import { isIP } from 'node:net';
import { Redis, type RedisOptions } from 'ioredis';
import { InputError, messageOf, ServiceError } from '../../src/model/errors.js';
import type { Logger } from '../../src/model/service.js';
import type { Link } from '../parts.js';

const CONNECT_TIMEOUT_MS = 4000;
/** Longer than any blocking command or parse, so only a connection that has died in silence meets it. */
const SILENCE_TIMEOUT_MS = 120_000;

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
export class Connection implements Link {
  readonly redis: Redis;
  /** Safe to show. */
  readonly address: string;
  #isInUse = false;
  #downSince: number | null = null;

  private constructor(url: URL) {
    this.address = `${url.hostname}:${url.port || 6379}`;
    const isName = isIP(url.hostname.replace(/[[\]]/g, '')) === 0;
    this.redis = new Redis(url.href, {
      lazyConnect: true,
      connectTimeout: CONNECT_TIMEOUT_MS,
      socketTimeout: SILENCE_TIMEOUT_MS,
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
    this.redis.duplicate = ((options?: Partial<RedisOptions>) =>
      duplicate(options).on('error', () => {})) as Redis['duplicate'];
    // Every queue listens to this one connection.
    this.redis.setMaxListeners(0);
  }

  static async open(url: string, logger?: Logger): Promise<Connection> {
    const connection = new Connection(parseUrl(url));
    await connection.#establish();
    connection.#watch(logger);
    return connection;
  }

  get isUp(): boolean {
    return this.#downSince === null;
  }

  async unlessCutOff<T>(task: Promise<T>, patienceMs: number): Promise<T> {
    const message = `Redis at ${this.address} has gone away. Nothing is lost: run again when it is back.`;
    const isCutOff = () => this.#downSince !== null && performance.now() - this.#downSince > patienceMs;
    let timer: NodeJS.Timeout | undefined;
    const cutOff = new Promise<never>((_resolve, reject) => {
      timer = setInterval(() => isCutOff() && reject(new ServiceError('transient', message)), 100);
    });
    return Promise.race([task, cutOff]).finally(() => clearInterval(timer));
  }

  close(): void {
    this.#isInUse = false;
    this.redis.disconnect();
  }

  async #establish(): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    try {
      await new Promise<void>((resolve, reject) => {
        timer = setTimeout(reject, CONNECT_TIMEOUT_MS, new Error(`no answer in ${CONNECT_TIMEOUT_MS / 1000} s`));
        // The event gives the cause, and is the only word of a database that could not be selected.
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

  #watch(logger: Logger | undefined): void {
    this.redis.on('reconnecting', () => {
      if (this.#downSince === null) logger?.error({}, `Lost Redis at ${this.address}. Work waits until it is back.`);
      this.#downSince ??= performance.now();
    });
    this.redis.on('ready', () => {
      if (this.#downSince !== null) logger?.info({}, `Redis at ${this.address} is back.`);
      this.#downSince = null;
    });
  }
}
