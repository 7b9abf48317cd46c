import { randomUUID } from 'node:crypto';
import type { Lease, Leases } from '../run/leases.js';

/** Leases among the runs of this process. */
export class MemoryLeases implements Leases {
  readonly #holders = new Map<string, string>();

  async take(name: string): Promise<Lease | null> {
    if (this.#holders.has(name)) return null;
    const holder = randomUUID();
    this.#holders.set(name, holder);
    const release = async () => {
      if (this.#holders.get(name) === holder) this.#holders.delete(name);
    };
    return { holder, release };
  }

  async under<T>(name: string, holder: string, task: () => Promise<T>): Promise<T | null> {
    return this.#holders.get(name) === holder ? task() : null;
  }
}
