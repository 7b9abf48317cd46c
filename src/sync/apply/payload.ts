import { z } from 'zod';
import { ServiceError } from '../../model/errors.js';
import { groupBy } from '../../model/group.js';
import type { Field } from '../../model/issue.js';
import type { Action, Step } from '../../reconcile/step.js';
import { causeSchema, loggedWriteSchema } from '../../state/change-log.js';
import { homeSchema, identitySchema, valueSchema } from '../../trackers/marker-format.js';
import type { Batch } from '../handlers.js';

const VERSION = 1;

const field = z.custom<Field>((name) => typeof name === 'string');
const referent = z.union([z.object({ id: z.string() }), z.object({ key: z.string() })]);

const intent = z.object({
  project: z.string(),
  home: homeSchema.optional(),
  identity: identitySchema,
  born: z.string().optional(),
  finishedAlike: z.array(z.string()).optional(),
  source: z.string().optional(),
  adopted: z.boolean(),
  committedAt: z.string().nullable(),
  branch: z.string().nullable(),
  target: z.string().nullable(),
  values: z.record(z.string(), valueSchema),
  overrule: z.record(z.string(), valueSchema),
});

const kind = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('create'), intent }),
  z.object({
    kind: z.literal('amend'),
    issue: z.string(),
    intent,
    fields: z.array(field),
    takenFrom: z.string().optional(),
  }),
  z.object({ kind: z.literal('link'), issue: referent, intent, blockers: z.array(referent) }),
  z.object({ kind: z.literal('close-twin'), twin: z.string(), survivor: z.string() }),
  z.object({
    kind: z.literal('undo'),
    project: z.string(),
    issue: z.string(),
    item: identitySchema,
    retractAs: z.string().nullable(),
    writes: z.array(loggedWriteSchema),
  }),
]);
const action: z.ZodType<Action> = kind.and(
  z.object({ cause: causeSchema.extend({ comment: z.string().optional() }).optional() }),
);

const payloadSchema = z.object({
  version: z.literal(VERSION),
  /** The key of the project's state. */
  memory: z.string(),
  /** For the change log. The first release left it out. */
  project: z.object({ id: z.string(), name: z.string(), entry: z.string() }).optional(),
  /** The run that these actions take back, when the run that makes them is no undo as a whole. */
  undoes: z.string().optional(),
  actions: z.array(action),
});
export type ApplyPayload = z.infer<typeof payloadSchema>;

export function readPayload({ payload }: Batch): ApplyPayload {
  const parsed = payloadSchema.safeParse(payload);
  if (parsed.success) return parsed.data;
  throw new ServiceError(
    'permanent',
    'The job is damaged, or was queued by a newer debtsync. The next run plans afresh.',
  );
}

/** The steps that no brake holds, in their order, at most `size` of one kind to a job. */
export function batchesOf(
  steps: readonly Step[],
  size: number,
  about: Pick<ApplyPayload, 'memory' | 'project' | 'undoes'>,
  credential: string,
): Batch[] {
  const due = [...steps.entries()].filter(([, { change }]) => change.outcome === 'planned');
  return [...groupBy(due, ([, step]) => step.action.kind).values()].flatMap((kind) =>
    Array.from({ length: Math.ceil(kind.length / size) }, (_, at) => {
      const part = kind.slice(at * size, (at + 1) * size);
      const payload: ApplyPayload = { version: VERSION, ...about, actions: part.map(([, step]) => step.action) };
      return { credential, changes: part.map(([index]) => index), payload };
    }),
  );
}
