import { z } from 'zod';
import { isDay } from '../../model/day.js';
import { PRIORITIES } from '../../model/item.js';
import { shorten } from '../wording.js';

const day = z.string().refine(isDay);

const removedItem = z.object({
  title: z.string(),
  status: z.enum(['done', 'dropped']),
  issue: z.object({ ref: z.string(), url: z.string().nullable() }).optional(),
});
export type RemovedItem = z.infer<typeof removedItem>;

/** How many items, and the first few of their names. */
const itemCount = z.object({ count: z.number(), names: z.array(z.string()) });
export type ItemCount = z.infer<typeof itemCount>;

export const countIn = (before: ItemCount | undefined, names: readonly string[]): ItemCount => ({
  count: (before?.count ?? 0) + names.length,
  names: [...(before?.names ?? []), ...names].slice(0, 5).map((name) => shorten(name, 80)),
});

/** An unfinished item, or one with findings. Its names are hashes, so its size does not depend on the document. */
const knownItem = z.object({
  key: z.string(),
  title: z.string(),
  issue: z.string().optional(),
  priority: z.enum(PRIORITIES).optional(),
  /** The day on which it was first seen unfinished. A finished item has none. */
  openSince: day.optional(),
  /** Its findings that the channel has been told of. */
  told: z.array(z.string()),
  missingSince: day.optional(),
  /** Set if it left the document and its issue was closed while the channel was down. Older rows hold only the title. */
  shipped: z.union([removedItem, z.string().transform((title): RemovedItem => ({ title, status: 'done' }))]).optional(),
});
export type KnownItem = z.infer<typeof knownItem>;

export const knownProject = z.object({
  remindedOn: day,
  items: z.array(knownItem),
  /** The findings, about none of those items, that the channel has been told of. */
  told: z.array(z.string()),
  /** True once the project has been read in full, even if it has no unfinished item. */
  wasRead: z.boolean().optional(),
  /** Since the last reminder. */
  added: itemCount.optional(),
  paid: itemCount.optional(),
});
export type KnownProject = z.infer<typeof knownProject>;

export const knownAlert = z.object({
  kind: z.enum(['failed', 'unwritten', 'held', 'unread']),
  since: day,
  lastSeen: day,
  projects: z.array(z.string()),
});
export type KnownAlert = z.infer<typeof knownAlert>;

/** Reminders are counted from the channel's first day, so those of all its projects fall together. */
export const knownChannel = z.object({ since: day });

/** What one channel has been told. */
export interface ChannelMemory {
  channel: z.infer<typeof knownChannel> | null;
  projects: ReadonlyMap<string, KnownProject>;
  /** By cause. */
  alerts: ReadonlyMap<string, KnownAlert>;
}

/** The entries to replace, or with null to forget. All others stay, such as those of projects not in this run. */
export interface ChannelMemoryUpdate {
  channel?: z.infer<typeof knownChannel>;
  projects: ReadonlyMap<string, KnownProject>;
  alerts?: ReadonlyMap<string, KnownAlert | null>;
}
