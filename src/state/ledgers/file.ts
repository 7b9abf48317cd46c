import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Ledger } from '../../model/ledger.js';
import { fileNameOf, lockPath, unusable } from '../state-folder.js';
import { pickEntries } from './memory.js';
import { TableFile } from './table-file.js';

/** The lock is held for one write, so this is how long a process killed in mid-write holds up the next. */
const LOCK_STALE_MS = 10_000;
const LOCK_POLL_MS = 10;

/** A file for each table, shared safely by the processes of one machine. Nothing is created until the first write. */
export class FileLedger implements Ledger {
  readonly #stateDir: string;
  readonly #folder: string;
  readonly #tables = new Map<string, TableFile>();
  readonly #inOrder = pLimit(1);

  constructor(stateDir: string) {
    this.#stateDir = stateDir;
    this.#folder = join(stateDir, 'ledger');
  }

  readTable(table: string): Promise<Map<string, string>> {
    return this.#with(table, async (file) => {
      file.refresh();
      return new Map(file.rows);
    });
  }

  read(table: string, keys: readonly string[]): Promise<Map<string, string>> {
    return this.#with(table, async (file) => {
      file.refresh();
      return pickEntries(keys, (key) => file.rows.get(key));
    });
  }

  async write(table: string, entries: Readonly<Record<string, string | null>>): Promise<void> {
    const line = Object.entries(entries);
    if (line.length > 0) await this.#with(table, (file) => this.#locked(() => file.write(line)));
  }

  async drop(table: string): Promise<void> {
    await this.#with(table, async (file) => existsSync(this.#folder) && this.#locked(() => file.drop()));
  }

  #with<T>(table: string, task: (file: TableFile) => Promise<T>): Promise<T> {
    const file = this.#tables.get(table) ?? new TableFile(join(this.#folder, `${fileNameOf(table)}.jsonl`));
    this.#tables.set(table, file);
    return this.#inOrder(task, file).catch((error) => {
      throw unusable(this.#stateDir, error);
    });
  }

  async #locked(task: () => Promise<void>): Promise<void> {
    const isNew = !existsSync(this.#folder);
    const lock = () => lockPath(this.#folder, join(this.#folder, 'write'), LOCK_STALE_MS, () => {});
    let unlock = await lock();
    while (!unlock) unlock = await setTimeout(LOCK_POLL_MS).then(lock);
    try {
      // The folder sits in the user's checkout, and is no part of their work.
      if (isNew) await writeFile(join(this.#stateDir, '.gitignore'), '*\n');
      await task();
    } finally {
      unlock();
    }
  }
}
