import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import type { ItemSummary } from '../model/history.js';
import { PRIORITIES, STATUSES } from '../model/item.js';
import { hashOf } from '../model/marker.js';
import type { Environment } from '../model/service.js';
import { parseStored } from './stored.js';

export const itemSummarySchema = z.object({
  key: z.string(),
  id: z.string().nullable(),
  title: z.string(),
  path: z.string(),
  status: z.enum(STATUSES),
  priority: z.enum(PRIORITIES).nullable(),
  owners: z.array(z.string()),
  target: z.iso.date().nullable(),
  closedOn: z.iso.date().nullable(),
  sure: z.boolean(),
});

/** What was read from one version of one document. */
export interface ReadVersion {
  readable: boolean;
  items: ItemSummary[];
}

/** Most items are the same in many versions, so each is stored once, and a version lists their positions. */
const cacheSchema = z.object({
  version: z.literal(1),
  items: z.array(itemSummarySchema),
  versions: z.array(z.tuple([z.string(), z.boolean(), z.array(z.int())])),
});

/** In the user's cache folder, since a report writes nothing into a checkout. Null if there is no such folder. */
export function versionCachePath({ XDG_CACHE_HOME, LOCALAPPDATA, HOME }: Environment, project: string): string | null {
  const folder = XDG_CACHE_HOME || LOCALAPPDATA || (HOME && join(HOME, '.cache'));
  return folder ? join(folder, 'debtsync', `history-${hashOf(project)}.json`) : null;
}

/** A cache that is missing or damaged is empty. */
export async function readVersionCache(path: string): Promise<Map<string, ReadVersion>> {
  const { items = [], versions = [] } =
    parseStored(cacheSchema, await readFile(path, 'utf8').catch(() => undefined)) ?? {};
  return new Map(
    versions.map(([key, readable, at]) => [key, { readable, items: at.flatMap((index) => items[index] ?? []) }]),
  );
}

/** A cache that cannot be written only makes the next report slower. */
export async function writeVersionCache(path: string, read: ReadonlyMap<string, ReadVersion>): Promise<void> {
  const items: ItemSummary[] = [];
  const positions = new Map<string, number>();
  const positionOf = (item: ItemSummary) => {
    const text = JSON.stringify(item);
    if (!positions.has(text)) positions.set(text, items.push(item) - 1);
    return positions.get(text);
  };
  const versions = [...read].map(([key, version]) => [key, version.readable, version.items.map(positionOf)]);
  await mkdir(dirname(path), { recursive: true })
    .then(() => writeFile(path, JSON.stringify({ version: 1, items, versions }), { mode: 0o600 }))
    .catch(() => {});
}
