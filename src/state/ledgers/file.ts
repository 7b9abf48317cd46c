import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate, setTimeout } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Ledger } from '../../model/ledger.js';
import { fileNameOf, lockPath, unusable } from '../state-folder.js';
import { pickEntries } from './memory.js';
import { TableFile } from './table-file.js';

/** The lock is held for one write, so this is how long a process killed in mid-write holds up the next. */
const LOCK_STALE_MS = 10_000;
const LOCK_POLL_MS = 10;

interface WriteGroup {
  /** By table. */
  lines: Map<string, [string, string | null][]>;
  written: Promise<void>;
}

/** A file for each table, shared safely by the processes of one machine. Nothing is created until the first write. */
export class FileLedger implements Ledger {
  readonly #stateDir: string;
  readonly #folder: string;
  readonly #tables = new Map<string, TableFile>();
  readonly #inOrder = pLimit(1);
  #gathering: WriteGroup | null = null;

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

  /** Writes that are asked for together share one lock, and wait for the disk together. */
  async write(table: string, entries: Readonly<Record<string, string | null>>): Promise<void> {
    const line = Object.entries(entries);
    if (line.length === 0) return;
    this.#gathering ??= this.#gather();
    const { lines, written } = this.#gathering;
    lines.set(table, [...(lines.get(table) ?? []), ...line]);
    await written;
  }

  async drop(table: string): Promise<void> {
    // A later write must not join a group that is written before the drop.
    this.#gathering = null;
    await this.#with(table, async (file) => {
      if (existsSync(this.#folder)) await this.#locked(() => file.drop());
      this.#tables.delete(table);
    });
  }

  #gather(): WriteGroup {
    const lines: WriteGroup['lines'] = new Map();
    const written = this.#inTurn(async () => {
      await setImmediate();
      if (this.#gathering?.lines === lines) this.#gathering = null;
      await this.#locked(async () => {
        const writes = [...lines].map(([table, line]) => this.#fileOf(table).write(line));
        // The lock is held until every write has ended, also when one has failed.
        await Promise.allSettled(writes);
        await Promise.all(writes);
      });
    });
    return { lines, written };
  }

  #fileOf(table: string): TableFile {
    const file = this.#tables.get(table) ?? new TableFile(join(this.#folder, `${fileNameOf(table)}.jsonl`));
    this.#tables.set(table, file);
    return file;
  }

  #with<T>(table: string, task: (file: TableFile) => Promise<T>): Promise<T> {
    return this.#inTurn(() => task(this.#fileOf(table)));
  }

  #inTurn<T>(task: () => Promise<T>): Promise<T> {
    return this.#inOrder(task).catch((error) => {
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
