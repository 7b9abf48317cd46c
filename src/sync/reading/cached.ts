import type { Cache } from '../../model/cache.js';
import { hashOfFiles } from '../../model/source.js';
import type { Reader, Reading, ReadRequest } from './request.js';

function keyOf({ files, plans }: ReadRequest): string {
  const how = JSON.stringify(files.map(({ options, kept }) => [options, kept]));
  return `documents ${hashOfFiles({ files, unreadable: [] })} ${hashOfFiles(plans)} ${how}`;
}

/** A project's files share one entry, since an item can depend on another file: as its blocker, its plan or its copy. */
export const withCache =
  (read: Reader, cache: Cache): Reader =>
  async (request) => {
    if (request.files.length === 0) return read(request);
    const key = keyOf(request);
    const kept = await cache.get<Reading>(key);
    if (kept) return kept;
    const reading = await read(request);
    await cache.set(key, reading);
    return reading;
  };
