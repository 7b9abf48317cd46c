import type { Ledger } from '../../model/ledger.js';

/** A ledger that lasts as long as the process. */
export class MemoryLedger implements Ledger {
  readonly #tables = new Map<string, Map<string, string>>();

  async readTable(table: string): Promise<Map<string, string>> {
    return new Map(this.#tables.get(table));
  }

  async read(table: string, keys: readonly string[]): Promise<Map<string, string>> {
    return pickEntries(keys, (key) => this.#tables.get(table)?.get(key));
  }

  async write(table: string, entries: Readonly<Record<string, string | null>>): Promise<void> {
    const rows = this.#tables.get(table) ?? new Map<string, string>();
    this.#tables.set(table, rows);
    applyEntries(rows, Object.entries(entries));
  }

  async drop(table: string): Promise<void> {
    this.#tables.delete(table);
  }
}

export function applyEntries(rows: Map<string, string>, entries: Iterable<readonly [string, string | null]>): void {
  for (const [key, value] of entries) {
    if (value === null) rows.delete(key);
    else rows.set(key, value);
  }
}

/** The keys that have a value. */
export function pickEntries(
  keys: readonly string[],
  valueOf: (key: string, index: number) => string | null | undefined,
): Map<string, string> {
  const found = new Map<string, string>();
  keys.forEach((key, index) => {
    const value = valueOf(key, index);
    if (typeof value === 'string') found.set(key, value);
  });
  return found;
}
