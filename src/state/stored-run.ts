import { z } from 'zod';

/** What a person lifts or narrows for one `sync` by hand. A scheduled run has none. */
export const overridesSchema = z.object({
  prefer: z.literal('doc').optional(),
  item: z.string().optional(),
  allowCreates: z.number().optional(),
  allowCloses: z.number().optional(),
  allowUpdates: z.number().optional(),
  allowReopens: z.number().optional(),
  allowLostDocuments: z.boolean().optional(),
  allowStale: z.boolean().optional(),
  allowPublic: z.boolean().optional(),
  allowSameTitle: z.boolean().optional(),
  recreate: z.boolean().optional(),
  retract: z.boolean().optional(),
  reclaim: z.boolean().optional(),
  renamedFrom: z.string().optional(),
});

/** What every job of a run carries, and what the schedule keeps in order to resume it. */
export const runSchema = z.object({
  id: z.string(),
  /** Epoch milliseconds. Each project's day is this instant in its own zone, unless `today` is given. */
  startedAt: z.number(),
  today: z.string().nullable(),
  overrides: overridesSchema,
  /** The run to take back. The plan then comes from the change log, and no digest is sent. */
  undoes: z.string().optional(),
  /** It runs between scheduled ones, because something changed. It sends no digest, and offers no onboarding. */
  isWatch: z.boolean().optional(),
});
export type Run = z.infer<typeof runSchema>;
