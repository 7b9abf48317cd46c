import { z } from 'zod';
import { InputError } from '../model/errors.js';
import type { Ledger } from '../model/ledger.js';
import { parseStored } from './stored.js';

const VERSION = 1;
const envelope = z.object({ version: z.number(), value: z.unknown() });

/** One ledger table whose rows have a version and a shape. A damaged row counts as absent, like a lost ledger. */
export class Records<Value> {
  readonly #ledger: Ledger;
  readonly #table: string;
  readonly #shape: z.ZodType<Value>;

  constructor(ledger: Ledger, table: string, shape: z.ZodType<Value>) {
    this.#ledger = ledger;
    this.#table = table;
    this.#shape = shape;
  }

  async all(): Promise<Map<string, Value>> {
    return this.#parse(await this.#ledger.readTable(this.#table));
  }

  async some(keys: readonly string[]): Promise<Map<string, Value>> {
    return keys.length === 0 ? new Map() : this.#parse(await this.#ledger.read(this.#table, keys));
  }

  async get(key: string): Promise<Value | undefined> {
    return (await this.some([key])).get(key);
  }

  /** A null deletes its row. */
  async write(rows: Iterable<readonly [string, Value | null]>): Promise<void> {
    const entries = [...rows].map(([key, value]): [string, string | null] => [
      key,
      value === null ? null : JSON.stringify({ version: VERSION, value }),
    ]);
    if (entries.length > 0) await this.#ledger.write(this.#table, Object.fromEntries(entries));
  }

  forget(keys: Iterable<string>): Promise<void> {
    return this.write([...keys].map((key) => [key, null]));
  }

  drop(): Promise<void> {
    return this.#ledger.drop(this.#table);
  }

  #parse(texts: ReadonlyMap<string, string>): Map<string, Value> {
    const values = new Map<string, Value>();
    for (const [key, text] of texts) {
      const row = parseStored(envelope, text);
      if (row && row.version > VERSION) {
        throw new InputError(`The ledger was written by a newer debtsync (format ${row.version}). Upgrade this one.`);
      }
      const value = this.#shape.safeParse(row?.value).data;
      if (value !== undefined) values.set(key, value);
    }
    return values;
  }
}
