import { mkdirSync, statSync, utimesSync } from 'node:fs';
import { InputError, messageOf } from '../model/errors.js';
import { hashOf } from '../model/marker.js';

export const hasCode = (error: unknown, ...codes: string[]): boolean =>
  error instanceof Error && 'code' in error && codes.includes(String(error.code));

/** Readable, short, and distinct on file systems that ignore case. */
export function fileNameOf(name: string): string {
  return `${name.replace(/[^\w-]+/g, '-').slice(0, 60)}-${hashOf(name)}`;
}

export class StateFolderError extends InputError {}

export function unusable(folder: string, error: unknown): InputError {
  if (error instanceof InputError) return error;
  return new StateFolderError(
    `State cannot be kept in ${folder} (${messageOf(error)}). Make it writable, or set REDIS_URL.`,
  );
}

/** A lock goes stale by its date, so one that a process left on a fast clock would last until then. */
function redateIfAhead(lock: string, staleMs: number): null {
  try {
    if (statSync(lock).mtimeMs > Date.now() + staleMs) utimesSync(lock, new Date(), new Date());
  } catch (error) {
    if (!hasCode(error, 'ENOENT')) throw error;
  }
  return null;
}

/** Locks `path` against other processes. Null while one of them has it. */
export async function lockPath(
  folder: string,
  path: string,
  staleMs: number,
  onLost: () => void,
): Promise<(() => void) | null> {
  const { lockSync } = await import('proper-lockfile');
  for (;;) {
    mkdirSync(folder, { recursive: true });
    try {
      // Renewed often, so that only an event loop blocked for nearly the whole term loses it.
      const release = lockSync(path, {
        realpath: false,
        stale: staleMs,
        update: staleMs / 10,
        onCompromised: onLost,
      });
      return () => {
        try {
          release();
        } catch {
          // It was lost, which `onLost` has said, or it will go stale.
        }
      };
    } catch (error) {
      if (hasCode(error, 'ELOCKED')) return redateIfAhead(`${path}.lock`, staleMs);
      // Another process has just tidied the empty folder away.
      if (!hasCode(error, 'ENOENT')) throw error;
    }
  }
}
