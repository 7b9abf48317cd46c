import { z } from 'zod';
import { noCache } from '../../model/cache.js';
import { ServiceError } from '../../model/errors.js';
import { chunksOf } from '../../model/group.js';
import { encodePath } from '../../model/source.js';
import { type GiteaClient, listOfShape } from '../../services/gitea/client.js';
import { isRefusal, nullIfMissing } from '../../services/gitea/failures.js';
import { type GiteaRepository, utcTime } from '../../services/gitea/repository.js';
import { withCachedTree } from '../forge/cached.js';
import { type ListTree, Tree, type TreeEntry, type TreeListing, treeListing } from '../forge/tree.js';

/** Their paths travel in the address, which a proxy may cut at 8 KB. */
const FILES_PER_REQUEST = 25;

const branch = z.object({ commit: z.object({ id: z.string(), timestamp: utcTime }) });
const blob = z.object({ sha: z.string(), content: z.string().nullish() });
const treePage = treeListing.extend({ tree: listOfShape(treeListing.shape.tree.element) });
const commit = z.object({
  commit: z.object({ message: z.string() }),
  parents: listOfShape(z.object({ sha: z.string() })),
  files: listOfShape(z.object({ filename: z.string() })),
});

/** `before` is the id of the file that is replaced or deleted. Gitea refuses the commit if the branch has another. */
export interface FileChange {
  path: string;
  bytes: Uint8Array | null;
  before: string | undefined;
}

/** The branches, commits and files of one repository. */
export class GitApi {
  readonly repository: GiteaRepository;
  readonly #client: GiteaClient;

  constructor(client: GiteaClient, repository: GiteaRepository) {
    this.repository = repository;
    this.#client = client;
  }

  /** Null if there is no such branch. */
  async tipOf(name: string): Promise<{ id: string; timestamp: string } | null> {
    const path = `${this.repository.path}/branches/${encodePath(name)}`;
    return (await this.#client.get(path, branch).catch(nullIfMissing))?.commit ?? null;
  }

  async commit(id: string): Promise<{ message: string; parents: string[]; paths: string[] }> {
    const query = { stat: 'false', verification: 'false' };
    const found = await this.#client.get(`${this.repository.path}/git/commits/${id}`, commit, query);
    const [parents, paths] = [found.parents.map(({ sha }) => sha), found.files.map(({ filename }) => filename)];
    return { message: found.commit.message, parents, paths };
  }

  /** Whether `commitId` has any commit that `other` lacks. */
  async hasCommitsBeyond(commitId: string, other: string): Promise<boolean> {
    const query = { sha: commitId, not: other, limit: 1, stat: 'false', verification: 'false', files: 'false' };
    return (await this.#client.get(`${this.repository.path}/commits`, listOfShape(z.unknown()), query)).length > 0;
  }

  /** With a cache, `branch` names the branch whose latest commit this is. */
  tree(commitId: string, cache = noCache, branch = ''): Promise<Tree> {
    const { full_name: name, html_url: url } = this.repository;
    const list: ListTree = (ref, depth) => this.#listTree(ref, depth === 'whole');
    return Tree.at(withCachedTree(list, cache, `${url} ${branch}`, commitId), name, commitId);
  }

  /** Gitea sends 1,000 entries at a time. Past that, it is cheaper to list only the folders that matter. */
  async #listTree(ref: string, isWhole: boolean): Promise<TreeListing> {
    const entries: TreeEntry[] = [];
    for (let page = 1; ; page++) {
      const query = { recursive: String(isWhole), page };
      const { truncated, tree } = await this.#client.get(`${this.repository.path}/git/trees/${ref}`, treePage, query);
      if (truncated && isWhole) return { sha: ref, truncated, tree: [] };
      entries.push(...tree);
      if (!truncated || tree.length === 0) return { sha: ref, truncated: false, tree: entries };
    }
  }

  async blobs(commitId: string, entries: readonly TreeEntry[]): Promise<Map<string, Uint8Array>> {
    const { path: root, full_name: name } = this.repository;
    const contents = new Map<string, string | null | undefined>();
    for (const some of entries.length > 1 ? chunksOf(entries, FILES_PER_REQUEST) : []) {
      const query = { ref: commitId, body: JSON.stringify({ files: some.map(({ path }) => path) }) };
      // Forgejo and Gitea before 1.24 lack this route.
      const files = await this.#client
        .get(`${root}/file-contents`, listOfShape(blob.nullable()), query)
        .catch(nullIfMissing);
      if (!files) break;
      for (const file of files) if (file) contents.set(file.sha, file.content);
    }
    const found = new Map<string, Uint8Array>();
    for (const { sha, size, path } of entries) {
      const content = contents.get(sha) ?? (await this.#client.get(`${root}/git/blobs/${sha}`, blob)).content;
      const bytes = Buffer.from(content ?? '', 'base64');
      if (bytes.length !== size) {
        const message = `Gitea would not send all of ${name}/${path}. Raise DEFAULT_MAX_BLOB_SIZE there, or exclude the file.`;
        throw new ServiceError('permanent', message);
      }
      found.set(sha, bytes);
    }
    return found;
  }

  async tags(): Promise<string[]> {
    const refs = listOfShape(z.object({ ref: z.string() }));
    const found = await this.#client.get(`${this.repository.path}/git/refs/tags`, refs).catch(nullIfMissing);
    return found?.map(({ ref }) => ref.slice('refs/tags/'.length)) ?? [];
  }

  async createBranch(name: string, commitId: string): Promise<void> {
    const fields = { new_branch_name: name, old_ref_name: commitId };
    await this.#client.write('POST', `${this.repository.path}/branches`, fields, z.unknown());
  }

  async deleteBranch(name: string): Promise<void> {
    const path = `${this.repository.path}/branches/${encodePath(name)}`;
    await this.#client.write('DELETE', path, undefined, z.unknown()).catch((error: unknown) => {
      if (!isRefusal(error, 404)) throw error;
    });
  }

  /** Resolves to the new commit's id. */
  async addCommit(name: string, message: string, changes: readonly FileChange[]): Promise<string> {
    const files = changes.map(({ path, bytes, before }) => ({
      operation: bytes === null ? 'delete' : before === undefined ? 'create' : 'update',
      path,
      sha: before,
      content: bytes && Buffer.from(bytes).toString('base64'),
    }));
    const made = z.object({ commit: z.object({ sha: z.string() }) });
    const path = `${this.repository.path}/contents`;
    return (await this.#client.write('POST', path, { branch: name, message, files }, made)).commit.sha;
  }
}
