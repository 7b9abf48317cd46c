import { z } from 'zod';
import { InputError, messageOf, ServiceError } from '../../src/model/errors.js';
import type { ProjectResult } from '../../src/model/run.js';
import { batchSchema, projectRefSchema, runSchema } from '../../src/sync/handlers.js';

/** Part of every payload and of every queue's name, so that two releases never take each other's jobs. */
export const JOB_VERSION = 1;

const list = z.array(z.unknown());
const resultOutline = z.object({ name: z.string(), items: list, changes: list, findings: list });
/** Only its outline is checked: a process of this same version made it, and it can hold 10,000 items. */
const projectResult = z.custom<ProjectResult>((value) => resultOutline.safeParse(value).success);

/** `holder` fences the job: it runs only while that holder still has the project's lease. */
const leased = { run: runSchema, project: projectRefSchema, holder: z.string() };

export const jobSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('discover'), run: runSchema, entries: z.array(z.string()) }),
  z.object({ kind: z.literal('plan'), ...leased, following: z.array(projectRefSchema).optional() }),
  z.object({ kind: z.literal('apply'), ...leased, batch: batchSchema }),
  z.object({
    kind: z.literal('report'),
    run: runSchema,
    result: z.object({ today: z.string(), projects: z.array(projectResult) }),
  }),
]);
export type Job = z.infer<typeof jobSchema>;

/** An error as data, so that it can cross processes. `lost` means that the job is void: plan afresh. */
const faultSchema = z.object({
  kind: z.enum(['throttled', 'transient', 'auth', 'not-found', 'permanent', 'input', 'bug', 'lost']),
  message: z.string(),
  retryAt: z.number().nullable(),
});
export type JobFault = z.infer<typeof faultSchema>;

const appliedSchema = z.object({
  change: z.number(),
  outcome: z.enum(['planned', 'applied', 'held', 'failed']),
  reason: z.string().nullable(),
  issue: z.object({ ref: z.string(), url: z.string().nullable() }).nullable(),
});

/** The result of one attempt at a job. Each kind of job fills in its own property. */
export const jobResultSchema = z.object({
  fault: faultSchema.optional(),
  discovery: z.object({ projects: z.array(projectRefSchema), lost: z.array(projectResult) }).optional(),
  plan: z
    .object({ result: projectResult, batches: z.array(batchSchema), plansAgain: z.boolean().optional() })
    .nullish(),
  applied: z.array(appliedSchema).optional(),
  untold: z.array(faultSchema).optional(),
});
export type JobResult = z.infer<typeof jobResultSchema>;

export function faultOf(error: unknown): JobFault {
  if (error instanceof ServiceError) return { kind: error.kind, message: error.message, retryAt: error.retryAt };
  return { kind: error instanceof InputError ? 'input' : 'bug', message: messageOf(error), retryAt: null };
}

export const lostResult = (message: string): JobResult => ({ fault: { kind: 'lost', message, retryAt: null } });

export function serviceErrorOf({ kind, message, retryAt }: JobFault): ServiceError {
  const isOurs = kind === 'input' || kind === 'bug' || kind === 'lost';
  return new ServiceError(isOurs ? 'permanent' : kind, message, retryAt === null ? {} : { retryAt });
}

/** Why the attempt counts as failed, if it does. */
export function failureIn({ fault, applied, untold }: JobResult): string | null {
  if (fault) return fault.kind === 'lost' ? null : fault.message;
  if (untold?.length) return untold.map(({ message }) => message).join(' ');
  return applied?.find(({ outcome }) => outcome === 'failed')?.reason ?? null;
}
