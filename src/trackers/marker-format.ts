import { z } from 'zod';
import { ServiceError } from '../model/errors.js';
import type { Marker } from '../model/marker.js';
import type { Value } from '../model/value.js';

export const MARKER_VERSION = 1;

export const valueSchema: z.ZodType<Value> = z.union([z.string(), z.null(), z.array(z.string())]);

export const identitySchema = z.object({
  key: z.string(),
  path: z.string(),
  id: z.string().nullable(),
  title: z.string(),
  section: z.string().optional(),
  sketch: z.string().optional(),
  isWholeFile: z.literal(true).optional(),
});

export const homeSchema = z.object({ repository: z.string().nullable(), folder: z.string() });

/** An optional property can be added within a version: older releases pass over it. */
const storedMarker = z.object({
  project: z.string(),
  ...identitySchema.shape,
  home: homeSchema.optional(),
  finishedAlike: z.array(z.string()).optional(),
  born: z.string(),
  adopted: z.boolean(),
  committedAt: z.string().nullable(),
  branch: z.string().nullable(),
  source: z.string().optional(),
  target: z.string().nullable(),
  slips: z.number(),
  baselines: z.record(
    z.string(),
    z.object({ document: valueSchema, tracker: valueSchema, undone: z.literal(true).optional() }),
  ),
});

/** `v1.` and base64url JSON: no document text can end the comment that holds it, and no tracker rewrites it. */
export function encodeMarker(marker: Marker): string {
  const baselines = Object.fromEntries(Object.entries(marker.baselines).sort(([a], [b]) => (a < b ? -1 : 1)));
  // Parsing fixes the order of keys, so that equal markers encode alike.
  const json = JSON.stringify(storedMarker.parse({ ...marker, baselines }));
  return `v${MARKER_VERSION}.${Buffer.from(json).toString('base64url')}`;
}

/** For text that anyone may have written. Null for a damaged marker, and for one of another version. */
export const decodeUntrustedMarker = (text: string): Marker | null =>
  text.startsWith(`v${MARKER_VERSION}.`) ? decodeMarker(text, '') : null;

/** Null for a damaged marker. Call it only on text that a trusted person wrote, since a later version stops the run. */
export function decodeMarker(text: string, issueRef: string): Marker | null {
  const [, version, payload] = /^v(\d+)\.([\w-]+)$/.exec(text) ?? [];
  if (payload === undefined) return null;
  if (Number(version) > MARKER_VERSION) {
    const message = `${issueRef} was last synced by a newer debtsync (marker version ${version}). Upgrade this one.`;
    throw new ServiceError('permanent', message);
  }
  try {
    return storedMarker.parse(JSON.parse(Buffer.from(payload, 'base64url').toString()));
  } catch {
    return null;
  }
}
