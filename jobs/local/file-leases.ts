import { rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { fileNameOf, lockPath, unusable } from '../../src/state/state-folder.js';
import type { Lease } from '../run/leases.js';
import { MemoryLeases } from './memory-leases.js';

/** Leases among the processes that share a state folder. */
export class FileLeases extends MemoryLeases {
  readonly #stateDir: string;
  readonly #folder: string;
  readonly #termMs: number;

  constructor(stateDir: string, termMs: number) {
    super();
    this.#stateDir = stateDir;
    this.#folder = join(stateDir, 'leases');
    this.#termMs = termMs;
  }

  override async take(name: string): Promise<Lease | null> {
    const here = await super.take(name);
    if (!here) return null;
    const path = join(this.#folder, fileNameOf(name));
    const unlock = await lockPath(this.#folder, path, this.#termMs, () => void here.release()).catch(async (error) => {
      await here.release();
      throw unusable(this.#stateDir, error);
    });
    const release = async () => {
      unlock?.();
      await here.release();
    };
    if (unlock) return { holder: here.holder, release };
    await release();
    return null;
  }

  /** A run that wrote nothing leaves nothing behind. `rmdir` refuses a folder that is in use. */
  async tidy(): Promise<void> {
    await rmdir(this.#folder)
      .then(() => rmdir(this.#stateDir))
      .catch(() => {});
  }
}
