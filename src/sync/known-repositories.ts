import { z } from 'zod';
import type { Entry } from '../config/config.js';
import { withSeverities } from '../findings/severities.js';
import { DAY_MS } from '../model/day.js';
import { runFinding } from '../model/finding.js';
import type { Ledger } from '../model/ledger.js';
import { emptyResult, type ProjectResult } from '../model/run.js';
import { Records } from '../state/records.js';
import type { ProjectRef } from './handlers.js';

/** Long enough for every channel to have heard, short enough that an archived repository is soon let go. */
export const MISSED_FOR_MS = 7 * DAY_MS;

const memberSchema = z.object({ name: z.string(), missedSince: z.number().nullable() });

/** The repositories of an organisation that had documents, so that one cannot drop out of sight unnoticed. */
export class KnownRepositories {
  readonly #entry: Entry;
  readonly #members: Records<z.infer<typeof memberSchema>>;

  constructor(ledger: Ledger, entry: Entry) {
    this.#entry = entry;
    this.#members = new Records(ledger, `repositories/${entry.name}`, memberSchema);
  }

  async has({ id }: ProjectRef): Promise<boolean> {
    return (await this.#members.get(id)) !== undefined;
  }

  async enrol({ id, name }: ProjectRef): Promise<void> {
    const known = await this.#members.get(id);
    if (known?.name !== name || known.missedSince !== null)
      await this.#members.write([[id, { name, missedSince: null }]]);
  }

  dismiss({ id }: ProjectRef): Promise<void> {
    return this.#members.forget([id]);
  }

  /** A result for each member that is not among `present`. */
  async missing(present: readonly ProjectRef[], now: number): Promise<ProjectResult[]> {
    const absent = await this.#members.all();
    for (const { id } of present) absent.delete(id);
    await this.#members.write(
      [...absent].map(([id, { name, missedSince }]) => {
        const since = Math.min(missedSince ?? now, now);
        return [id, now - since < MISSED_FOR_MS ? { name, missedSince: since } : null];
      }),
    );
    return [...absent.values()].map(({ name }) => {
      const causes = 'deleted, archived, hidden from the token or no longer selected';
      const finding = runFinding(
        'repository-gone',
        {},
        `${name} is no longer synced: it was ${causes}. Its issues stay.`,
      );
      return {
        ...emptyResult(name),
        organizationEntry: this.#entry.name,
        findings: withSeverities([finding], this.#entry.findings),
      };
    });
  }
}
