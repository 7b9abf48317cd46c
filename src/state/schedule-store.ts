import { z } from 'zod';
import type { Ledger } from '../model/ledger.js';
import { Records } from './records.js';
import { runSchema } from './stored-run.js';

const scheduleStateSchema = z.object({
  /** Grows with each write, so that a row which Redis has rewound can be told. */
  revision: z.number(),
  /** Every slot up to this instant has had its run. */
  coveredUntil: z.number(),
  /** A run that has begun and not ended, whether or not its process still lives. */
  open: z.object({ run: runSchema, isReported: z.boolean() }).nullable(),
});
export type ScheduleState = z.infer<typeof scheduleStateSchema>;
export type OpenRun = NonNullable<ScheduleState['open']>;

/** Where each entry stands in its schedule, by name. */
export class ScheduleStore extends Records<ScheduleState> {
  constructor(ledger: Ledger) {
    super(ledger, 'schedule', scheduleStateSchema);
  }
}
