import { readFile, realpath, stat } from 'node:fs/promises';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import pLimit from 'p-limit';
import { messageOf } from '../../model/errors.js';
import type { Snapshot } from '../../model/source.js';
import { MARKDOWN } from './patterns.js';

const MAX_MEGABYTES = 20;
export const MAX_BYTES = MAX_MEGABYTES * 1024 * 1024;
export const TOO_LARGE = `it is larger than ${MAX_MEGABYTES} MB`;

const OPEN_FILES = 16;

const REASONS: Record<string, string> = {
  EACCES: 'permission denied',
  ENOENT: 'it is a link to nothing',
  ELOOP: 'it is a link to itself',
};

type FileResult = { path: string; real: string } & ({ bytes: Uint8Array } | { reason: string });

async function readOne(root: string, path: string): Promise<FileResult> {
  const absolute = resolve(root, path);
  try {
    const real = await realpath(absolute);
    const stats = await stat(real);
    // Reading a pipe would wait for ever.
    if (!stats.isFile()) return { path, real, reason: 'it is not a regular file' };
    return stats.size > MAX_BYTES ? { path, real, reason: TOO_LARGE } : { path, real, bytes: await readFile(real) };
  } catch (error) {
    return { path, real: absolute, reason: REASONS[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error) };
  }
}

/** A file that links reach by several paths is read under one, its own if that is among them: twice would duplicate its items. */
export async function readFiles(root: string, paths: string[]): Promise<Pick<Snapshot, 'files' | 'unreadable'>> {
  const limit = pLimit(OPEN_FILES);
  const readings = await Promise.all(paths.map((path) => limit(readOne, root, path)));
  const realRoot = await realpath(root).catch(() => root);
  const chosen = new Map<string, FileResult>();
  for (const reading of readings) {
    if (!chosen.has(reading.real) || reading.real === resolve(realRoot, reading.path))
      chosen.set(reading.real, reading);
  }
  const kept = readings.filter((reading) => chosen.get(reading.real) === reading);
  return {
    files: kept.flatMap((each) => ('bytes' in each ? [{ path: each.path, bytes: each.bytes }] : [])),
    unreadable: kept.flatMap((each) => ('reason' in each ? [{ path: each.path, reason: each.reason }] : [])),
  };
}

/** For paths that come from a document's text: only Markdown files that really are under `top` are read. */
export async function readWithin(top: string, root: string, paths: readonly string[]): ReturnType<typeof readFiles> {
  const realTop = await realpath(top);
  const inside: string[] = [];
  for (const path of paths) {
    const real = await realpath(resolve(root, path)).catch(() => null);
    const way = real && relative(realTop, real);
    if (way && !isAbsolute(way) && way.split(sep)[0] !== '..' && MARKDOWN.test(way)) inside.push(path);
  }
  return readFiles(root, inside);
}
