import { z } from 'zod';
import type { Ledger } from '../model/ledger.js';
import { Records } from './records.js';

const part = z.enum(['documents', 'issues']);
export type WatchedPart = z.infer<typeof part>;

/** What a project's last sync saw, brought up to date by our own writes since. See `fingerprint.ts`. */
const seen = z.object({ documents: z.string(), issues: z.int() });
export type Seen = z.infer<typeof seen>;

/** Where one project stands between a poll and a sync. */
const watched = z.object({
  /** The latest that the services gave. */
  stamps: z.partialRecord(part, z.string()),
  /** The parts whose stamps have moved, and that have not been compared with `Seen` yet. */
  moved: z.array(part),
  /** Those that were compared longest ago go first. */
  comparedAt: z.number().default(0),
  /** Set from when a change is found until a run has dealt with it. */
  due: z.object({ at: z.number(), failures: z.number() }).nullable(),
});
export type Watched = z.infer<typeof watched>;

/** An issue that runs with no digest have made or closed. */
const untoldIssue = z.object({
  project: z.string(),
  issue: z.object({ ref: z.string(), url: z.string().nullable() }),
  isNew: z.boolean(),
  close: z.object({ item: z.string(), title: z.string(), status: z.enum(['done', 'dropped']) }).nullable(),
  at: z.number(),
});
export type UntoldIssue = z.infer<typeof untoldIssue>;

/** The ledger's tables for watching. The first two are by project id. */
export const watchStoreIn = (ledger: Ledger) => ({
  seen: new Records(ledger, 'watch-seen', seen),
  watched: new Records(ledger, 'watch-projects', watched),
  untold: new Records(ledger, 'watch-untold', untoldIssue),
});
