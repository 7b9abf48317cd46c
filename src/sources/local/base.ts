import { InputError } from '../../model/errors.js';
import type { Snapshot, Source } from '../../model/source.js';
import { type Checkout, NO_PROVENANCE } from './checkout.js';
import { MAX_BYTES, TOO_LARGE } from './files.js';
import { gitList, readBlobs } from './git.js';
import { isRegular, listTree, pathInFolder } from './tree.js';

/** The repository as it was before a change. */
export interface Base {
  /** A document that has been renamed since is given under its present path. */
  snapshot: Snapshot;
  existing: Source['existing'];
  /** Of the change's own commits, as far as the clone has them. */
  commitMessages: string[];
}

/** The merge base with `ref`, so that later commits on `ref` are not blamed on this change. */
async function forkPoint({ git }: Checkout, ref: string): Promise<string> {
  const [commit] = (await gitList(git, ['rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`])) ?? [];
  if (!commit) {
    throw new InputError(`--base: this checkout has no commit "${ref}". Check the name, or fetch it with git fetch.`);
  }
  // A shallow clone may hold no common ancestor.
  return (await gitList(git, ['merge-base', commit, 'HEAD']))?.[0] ?? commit;
}

async function renamesSince({ git }: Checkout, commit: string): Promise<Map<string, string>> {
  const args = ['diff', '--find-renames', '--diff-filter=R', '--name-status', '-z', commit, '--'];
  const tokens = (await gitList(git, args, '\0')) ?? [];
  const renames = new Map<string, string>();
  for (let at = 0; at < tokens.length; at += 3) renames.set(tokens[at + 1] ?? '', tokens[at + 2] ?? '');
  return renames;
}

export async function readBase(checkout: Checkout, isSelected: (path: string) => boolean, ref: string): Promise<Base> {
  const commit = await forkPoint(checkout, ref);
  const [tree, renames] = await Promise.all([listTree(checkout, commit), renamesSince(checkout, commit)]);
  const documents = tree.flatMap(({ path, mode, blob }) => {
    const names = [renames.get(path) ?? path, path].map((name) => pathInFolder(checkout, name));
    const selected = isRegular(mode) ? names.find(isSelected) : undefined;
    return selected === undefined ? [] : [{ path: selected, blob }];
  });
  const contents = await readBlobs(
    checkout.git,
    documents.map(({ blob }) => blob),
  );

  const snapshot: Snapshot = { files: [], unreadable: [], unmatched: [], isPrivate: null, ...NO_PROVENANCE };
  for (const { path, blob } of documents) {
    const bytes = contents.get(blob);
    if (!bytes)
      throw new InputError(`--base: this partial clone lacks ${path} as of "${ref}". Clone without --filter.`);
    if (bytes.length > MAX_BYTES) snapshot.unreadable.push({ path, reason: TOO_LARGE });
    else snapshot.files.push({ path, bytes });
  }
  const known = new Set(tree.map(({ path }) => path));
  return {
    snapshot,
    existing: async (paths) => new Set(paths.filter((path) => known.has(path.replace(/\/$/, '')))),
    commitMessages: (await gitList(checkout.git, ['log', '-z', '--format=%B', `${commit}..HEAD`, '--'], '\0')) ?? [],
  };
}
