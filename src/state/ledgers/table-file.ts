import { randomUUID } from 'node:crypto';
import { closeSync, fdatasync, fstatSync, openSync, readSync, writeFileSync } from 'node:fs';
import { open, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { z } from 'zod';
import { InputError } from '../../model/errors.js';
import { hasCode } from '../state-folder.js';
import { parseStored } from '../stored.js';
import { applyEntries } from './memory.js';

const VERSION = 1;
const HEADER_BYTES = 128;
/** Superseded entries that a table may hold, beyond as many as it has live ones. */
const SLACK = 200;

const headerSchema = z.object({ version: z.number(), generation: z.string().optional() });
const lineSchema = z.array(z.tuple([z.string(), z.string().nullable()]));
type Line = z.infer<typeof lineSchema>;

/**
 * One table of the ledger: a header line, then a line of JSON for each write. A write costs its own size, and a
 * read costs what has been added since the last one. A line that a crash cut short is skipped whole.
 *
 * Calls that the page cache answers are synchronous: the trip through the thread pool cost more than they do.
 */
export class TableFile {
  readonly rows = new Map<string, string>();
  readonly #path: string;
  /** Changes whenever the file is rewritten. Null while there is no file with a sound header. */
  #generation: string | null = null;
  #offset = 0;
  #entries = 0;

  constructor(path: string) {
    this.#path = path;
  }

  /** Catches up with every process's writes. */
  refresh(): void {
    const file = openIfPresent(this.#path);
    if (file === null) return this.#reset(null);
    try {
      const generation = this.#readGeneration(file);
      const { size } = fstatSync(file);
      if (generation === null || generation !== this.#generation || size < this.#offset) this.#reset(generation);
      const added = readBytes(file, this.#offset, size - this.#offset);
      const whole = added.lastIndexOf('\n') + 1;
      for (const text of added.toString('utf8', 0, whole).split('\n')) {
        const line = (text.startsWith('[') && parseStored(lineSchema, text)) || [];
        applyEntries(this.rows, line);
        this.#entries += line.length;
      }
      this.#offset += whole;
    } finally {
      closeSync(file);
    }
  }

  /** The caller holds the ledger's lock. */
  async write(line: Line): Promise<void> {
    this.refresh();
    if (this.#generation !== null && this.#entries <= 2 * this.rows.size + SLACK) {
      // The leading newline parts it from any line that was cut short.
      return writeDurably(this.#path, 'a', `\n${JSON.stringify(line)}\n`);
    }
    const rows = new Map(this.rows);
    applyEntries(rows, line);
    const header = JSON.stringify({ version: VERSION, generation: randomUUID() });
    await writeDurably(`${this.#path}.new`, 'w', `${header}\n${JSON.stringify([...rows])}\n`);
    await rename(`${this.#path}.new`, this.#path);
    await syncFolder(dirname(this.#path));
  }

  async drop(): Promise<void> {
    await rm(this.#path, { force: true });
  }

  #readGeneration(file: number): string | null {
    const [first] = readBytes(file, 0, HEADER_BYTES).toString().split('\n');
    const header = parseStored(headerSchema, first);
    if (header && header.version > VERSION) {
      throw new InputError(`${this.#path} was written by a newer debtsync. Upgrade, or delete its folder.`);
    }
    return header?.generation ?? null;
  }

  #reset(generation: string | null): void {
    this.rows.clear();
    this.#generation = generation;
    this.#offset = 0;
    this.#entries = 0;
  }
}

function openIfPresent(path: string): number | null {
  try {
    return openSync(path, 'r');
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return null;
    throw error;
  }
}

function readBytes(file: number, position: number, length: number): Buffer {
  const buffer = Buffer.alloc(length);
  return buffer.subarray(0, readSync(file, buffer, 0, length, position));
}

async function writeDurably(path: string, flags: 'a' | 'w', text: string): Promise<void> {
  const file = openSync(path, flags);
  try {
    writeFileSync(file, text);
    await promisify(fdatasync)(file);
  } finally {
    closeSync(file);
  }
}

/** Makes a rename durable. Windows cannot, and has no need to. */
async function syncFolder(path: string): Promise<void> {
  if (process.platform === 'win32') return;
  const folder = await open(path);
  await folder.sync().finally(() => folder.close());
}
