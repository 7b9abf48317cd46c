import { z } from 'zod';
import type { Ledger } from '../model/ledger.js';
import { Records } from './records.js';

const rowSchema = z.object({ missedSince: z.number().nullable() });

/** What the ledger knows of one repository's own `debtsync.yaml`. A repository that never had one has no row. */
export class RepositoryMemory {
  readonly #rows: Records<z.infer<typeof rowSchema>>;
  readonly #project: string;

  constructor(ledger: Ledger, project: string) {
    this.#rows = new Records(ledger, 'repository-configs', rowSchema);
    this.#project = project;
  }

  async sawFile(): Promise<void> {
    const row = await this.#rows.get(this.#project);
    if (row?.missedSince !== null) await this.#rows.write([[this.#project, { missedSince: null }]]);
  }

  /** Notes that the file is absent, and tells since when. Null if it was never there. */
  async missedFile(now: number): Promise<number | null> {
    const row = await this.#rows.get(this.#project);
    if (!row) return null;
    if (row.missedSince === null) await this.#rows.write([[this.#project, { missedSince: now }]]);
    return row.missedSince ?? now;
  }

  async forget(): Promise<void> {
    if (await this.#rows.get(this.#project)) await this.#rows.forget([this.#project]);
  }
}
