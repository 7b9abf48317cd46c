import { existsSync, readFileSync, utimesSync } from 'node:fs';
import { mkdir, readdir, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { CacheStore } from './stored-cache.js';

/** A file for each entry, dated by its last use. It takes no lock: a write that is torn only loses its entry. */
export class FileCacheStore implements CacheStore {
  readonly #folder: string;
  readonly #mostBytes: number;
  readonly #readOnly: boolean;
  /** What can be written before the folder is measured again. */
  #room = 0;

  constructor(stateDir: string, mostBytes: number, readOnly = false) {
    this.#folder = join(stateDir, 'cache');
    this.#mostBytes = mostBytes;
    this.#readOnly = readOnly;
  }

  async read(name: string): Promise<Buffer | null> {
    const path = join(this.#folder, name);
    if (!existsSync(path)) return null;
    if (!this.#readOnly) utimesSync(path, new Date(), new Date());
    return readFileSync(path);
  }

  async write(name: string, bytes: Buffer): Promise<void> {
    if (await mkdir(this.#folder, { recursive: true })) await writeFile(join(this.#folder, '.gitignore'), '*\n');
    await writeFile(join(this.#folder, name), bytes, { mode: 0o600 });
    this.#room -= bytes.length;
    if (this.#room >= 0) return;
    this.#room = this.#mostBytes / 10;
    await this.#shrinkTo(this.#mostBytes - this.#room);
  }

  async #shrinkTo(mostBytes: number): Promise<void> {
    const paths = (await readdir(this.#folder)).flatMap((name) => (name[0] === '.' ? [] : join(this.#folder, name)));
    // Another process may be shrinking it too.
    const found = await Promise.allSettled(paths.map(async (path) => ({ path, stats: await stat(path) })));
    const files = found.flatMap((each) => (each.status === 'fulfilled' ? each.value : []));
    let total = 0;
    for (const { path, stats } of files.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)) {
      total += stats.size;
      if (total > mostBytes) await rm(path, { force: true });
    }
  }
}
