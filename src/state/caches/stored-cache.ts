import { createHash } from 'node:crypto';
import { promisify } from 'node:util';
import { deserialize, serialize } from 'node:v8';
import { gunzipSync, gzip } from 'node:zlib';
import type { Cache } from '../../model/cache.js';
import { messageOf } from '../../model/errors.js';
import type { Logger } from '../../model/service.js';
import { buildId } from './build-id.js';

export const CACHE_BYTES = 128_000_000;

/** Bytes by name, within a bound. The entries that were used longest ago make room. */
export interface CacheStore {
  /** Null if there is no such entry. */
  read(name: string): Promise<Buffer | null>;
  write(name: string, bytes: Buffer): Promise<void>;
}

const compress = promisify(gzip);

const nameOf = (key: string): string => createHash('sha256').update(`${buildId()} ${key}`).digest('hex').slice(0, 40);

/** Each entry holds its own name, and gzip adds a checksum. So a damaged or misplaced one counts as absent. */
export class StoredCache implements Cache {
  readonly #store: CacheStore;
  readonly #logger: Logger;
  readonly #readOnly: boolean;
  #hasWarned = false;

  constructor(store: CacheStore, logger: Logger, readOnly = false) {
    this.#store = store;
    this.#logger = logger;
    this.#readOnly = readOnly;
  }

  async get<Value>(key: string): Promise<Value | undefined> {
    const name = nameOf(key);
    try {
      const bytes = await this.#store.read(name);
      const entry = bytes && (deserialize(gunzipSync(bytes)) as { name: string; value: Value });
      return entry?.name === name ? entry.value : undefined;
    } catch (error) {
      this.#logger.debug({}, `An entry of the cache cannot be read: ${messageOf(error)}`);
      return undefined;
    }
  }

  async set(key: string, value: unknown): Promise<void> {
    if (this.#readOnly) return;
    const name = nameOf(key);
    try {
      await this.#store.write(name, await compress(serialize({ name, value }), { level: 1 }));
    } catch (error) {
      if (!this.#hasWarned)
        this.#logger.warn({}, `The cache cannot be written, so runs take longer: ${messageOf(error)}`);
      this.#hasWarned = true;
    }
  }
}
