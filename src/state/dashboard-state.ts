import { z } from 'zod';
import { ITEM_KINDS } from '../model/document.js';
import { ServiceError } from '../model/errors.js';
import { homeSchema } from '../trackers/marker-format.js';
import { parseStored } from './stored.js';

const VERSION = 1;

/** Shorter than a JSON list, and there can be over a thousand. */
const tokens = z.codec(z.string(), z.array(z.string()), {
  decode: (text) => text.split(' ').filter(Boolean),
  encode: (list) => list.join(' '),
});

const itemKind = z.enum(ITEM_KINDS);
const storedAnswer = z.object({
  path: z.string(),
  answers: z.record(z.string(), z.union([itemKind, z.array(itemKind), z.literal('none')])),
});
export type StoredAnswer = z.infer<typeof storedAnswer>;

const stateSchema = z.object({
  project: z.string(),
  home: homeSchema.nullable(),
  /** By the token of each box that approves a list: the tokens of its entries. */
  lists: z.record(z.string(), tokens),
  /** What was ticked and could not be carried out yet. */
  approved: tokens,
  /** To the reader's questions, oldest first, until the configuration has them. */
  answers: z.array(storedAnswer),
  /** The last run that changed the project's issues. */
  lastRun: z.object({ id: z.string(), startedAt: z.number(), summary: z.string() }).nullable(),
});

/** What a dashboard keeps out of sight, so that a tick means the same with the ledger lost. */
export type DashboardState = z.output<typeof stateSchema>;

export const encodeState = (state: DashboardState): string =>
  `v${VERSION}.${Buffer.from(JSON.stringify(stateSchema.encode(state))).toString('base64url')}`;

/** Null for a damaged state, and for one of a later version. */
export function decodeState(text: string | null | undefined): DashboardState | null {
  const payload = text?.startsWith(`v${VERSION}.`) ? text.slice(text.indexOf('.') + 1) : '';
  return parseStored(stateSchema, Buffer.from(payload, 'base64url').toString()) ?? null;
}

/** Call it only on a state that can be trusted, since it stops the run. */
export function refuseLaterVersion(text: string | null, issueRef: string): void {
  const version = Number(/^v(\d+)\./.exec(text ?? '')?.[1]);
  if (version > VERSION) {
    const message = `The dashboard ${issueRef} was last written by a newer debtsync (version ${version}). Upgrade this one.`;
    throw new ServiceError('permanent', message);
  }
}

/** The ledger's row for a project's dashboard. While `issue` is null, a create was sent and nobody knows what came of it. */
export const knownDashboardSchema = z.object({
  issue: z.string().nullable(),
  startedAt: z.number(),
  /** As we last wrote or trusted it. */
  state: z.string().nullable(),
});
export type KnownDashboard = z.infer<typeof knownDashboardSchema>;
