import pLimit from 'p-limit';
import { z } from 'zod';
import { DAY_MS } from '../../model/day.js';
import type { Ledger } from '../../model/ledger.js';
import { Records } from '../../state/records.js';
import type { Run } from '../handlers.js';

const KEPT_MS = 7 * DAY_MS;
const claimSchema = z.object({ run: z.string(), startedAt: z.number(), count: z.number() });

/** Shares a run's limit on creates, or on pull requests, among its projects, in whichever processes they are planned. */
export class RunLimit {
  readonly #claims: Records<z.infer<typeof claimSchema>>;
  readonly #inTurn = pLimit(1);

  constructor(ledger: Ledger, table = 'create-claims') {
    this.#claims = new Records(ledger, table, claimSchema);
  }

  /**
   * Takes `count` if they fit, and returns how many the other projects have. The claim is written before the
   * others are read, so two processes at once may both give way, but can never both go ahead.
   */
  claim(run: Run, project: string, count: number, limit: number): Promise<number> {
    return this.#inTurn(async () => {
      // Or watching would get past the limit, a few projects at a time.
      const sharers = run.isWatch ? `watch ${Math.floor(run.startedAt / DAY_MS)}` : run.id;
      const key = `${run.id} ${project}`;
      await this.#claims.write([[key, { run: sharers, startedAt: run.startedAt, count }]]);
      const others = [...(await this.#claims.all())].filter(([each]) => each !== key);
      const claimed = others.reduce((sum, [, claim]) => sum + (claim.run === sharers ? claim.count : 0), 0);
      const expired = others.filter(([, { startedAt }]) => startedAt < run.startedAt - KEPT_MS).map(([each]) => each);
      await this.#claims.forget(claimed + count > limit ? [key, ...expired] : expired);
      return claimed;
    });
  }
}
