import type { Cache } from '../../model/cache.js';
import type { FetchBlobs } from './contents.js';
import type { ListTree, TreeEntry, TreeListing } from './tree.js';

/** Keeps the listing of a branch's latest tree, whose id is `top`. `branch` must be distinct among all hosts. */
export function withCachedTree(list: ListTree, cache: Cache, branch: string, top: string): ListTree {
  return async (ref, depth) => {
    if (ref !== top) return list(ref, depth);
    const key = `tree ${depth} ${branch}`;
    const kept = await cache.get<{ top: string; listing: TreeListing }>(key);
    if (kept?.top === top) return kept.listing;
    const listing = await list(ref, depth);
    await cache.set(key, { top, listing });
    return listing;
  };
}

/** A file's id is the hash of its bytes, so a copy is never out of date. */
export function withCachedBlobs(fetchBlobs: FetchBlobs, cache: Cache): FetchBlobs {
  const known = new Map<string, Uint8Array>();
  const lacking = (entries: readonly TreeEntry[]) => entries.filter(({ sha }) => !known.has(sha));
  return async (entries) => {
    await Promise.all(
      lacking(entries).map(async ({ sha }) => {
        const bytes = await cache.get<Uint8Array>(`blob ${sha}`);
        if (bytes) known.set(sha, bytes);
      }),
    );
    const wanted = lacking(entries);
    for (const [sha, bytes] of wanted.length > 0 ? await fetchBlobs(wanted) : []) {
      known.set(sha, bytes);
      await cache.set(`blob ${sha}`, bytes);
    }
    return known;
  };
}
