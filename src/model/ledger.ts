/**
 * A memory aid: named tables of text, in a file or in Redis. A write is durable once it resolves.
 * Nothing may depend on it for correctness that the tracker's markers can tell us.
 */
export interface Ledger {
  readTable(table: string): Promise<Map<string, string>>;
  read(table: string, keys: readonly string[]): Promise<Map<string, string>>;
  /** Sets each entry, or deletes it when its value is null. */
  write(table: string, entries: Readonly<Record<string, string | null>>): Promise<void>;
  drop(table: string): Promise<void>;
}
