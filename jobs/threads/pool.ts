import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import type { Piscina } from 'piscina';
import { type Reading, type ReadRequest, readHere } from '../../src/sync/reading/request.js';

/** Starting a thread takes about as long as reading this much. */
const WORTH_A_THREAD_BYTES = 150_000;
/** Each holds the whole reader, and a core is left for the main thread. */
const MOST_THREADS = 4;
const IDLE_MS = 2000;
/** A thread keeps its memory until it ends. After a reading this large, planning needs that memory. */
const LARGE_BYTES = 500_000;

/** Reads documents in worker threads, once there is enough to read. A small run never loads the pool. */
export class ReaderPool {
  #pool: Promise<Piscina<ReadRequest, Reading>> | undefined;
  /** What has been asked for since the last pause. */
  #recent = { bytes: 0, endedAt: 0, underWay: 0 };

  readonly read = async (request: ReadRequest): Promise<Reading> => {
    const recent = this.#recent;
    if (recent.underWay === 0 && performance.now() - recent.endedAt > IDLE_MS) recent.bytes = 0;
    const size = [...request.files, ...request.plans.files].reduce((sum, { bytes }) => sum + bytes.length, 0);
    recent.bytes += size;
    recent.underWay++;
    try {
      return recent.bytes < WORTH_A_THREAD_BYTES ? readHere(request) : await (await this.#open()).run(request);
    } finally {
      recent.underWay--;
      recent.endedAt = performance.now();
      if (size > LARGE_BYTES && recent.underWay === 0) await this.close();
    }
  };

  get isOpen(): boolean {
    return this.#pool !== undefined;
  }

  /** Ends the threads. A later reading starts new ones. */
  async close(): Promise<void> {
    const pool = this.#pool;
    this.#pool = undefined;
    await (await pool)?.destroy();
  }

  #open(): Promise<Piscina<ReadRequest, Reading>> {
    this.#pool ??= import('piscina').then(
      ({ Piscina }) =>
        new Piscina({
          // Named in package.json, since a thread needs the built file even when this one runs as TypeScript.
          filename: createRequire(import.meta.url).resolve('#reader-thread'),
          minThreads: 0,
          maxThreads: Math.max(1, Math.min(MOST_THREADS, availableParallelism() - 1)),
          // So that a thread does not wait for a busy main thread to hand it the next project.
          concurrentTasksPerWorker: 4,
          idleTimeout: IDLE_MS,
        }),
    );
    return this.#pool;
  }
}
