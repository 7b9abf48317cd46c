import { z } from 'zod';
import { isDay } from '../../model/day.js';
import { PRIORITIES } from '../../model/item.js';

const day = z.string().refine(isDay);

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
  /** Its title, if it left the document and its issue was closed on a night when the channel could not be told. */
  shipped: z.string().optional(),
});
export type KnownItem = z.infer<typeof knownItem>;

export const knownProject = z.object({
  remindedOn: day,
  items: z.array(knownItem),
  /** The findings, about none of those items, that the channel has been told of. */
  told: z.array(z.string()),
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
export interface Memory {
  channel: z.infer<typeof knownChannel> | null;
  projects: ReadonlyMap<string, KnownProject>;
  /** By cause. */
  alerts: ReadonlyMap<string, KnownAlert>;
}

/** The entries to replace, or with null to forget. All others stay, such as those of projects not in this run. */
export interface MemoryUpdate {
  channel?: z.infer<typeof knownChannel>;
  projects: ReadonlyMap<string, KnownProject>;
  alerts?: ReadonlyMap<string, KnownAlert | null>;
}
