import type { Ledger } from '../../model/ledger.js';
import { applyEntries, pickEntries } from './memory.js';

/** Reads another ledger, and keeps its own writes in memory. */
export class ScratchLedger implements Ledger {
  readonly #base: Ledger;
  readonly #tables = new Map<string, Promise<Map<string, string>>>();

  constructor(base: Ledger) {
    this.#base = base;
  }

  async readTable(table: string): Promise<Map<string, string>> {
    return new Map(await this.#rows(table));
  }

  async read(table: string, keys: readonly string[]): Promise<Map<string, string>> {
    const rows = await this.#rows(table);
    return pickEntries(keys, (key) => rows.get(key));
  }

  async write(table: string, entries: Readonly<Record<string, string | null>>): Promise<void> {
    applyEntries(await this.#rows(table), Object.entries(entries));
  }

  async drop(table: string): Promise<void> {
    this.#tables.set(table, Promise.resolve(new Map<string, string>()));
  }

  #rows(table: string): Promise<Map<string, string>> {
    const rows = this.#tables.get(table) ?? this.#base.readTable(table);
    this.#tables.set(table, rows);
    return rows;
  }
}
