import { z } from 'zod';
import { ServiceError } from '../../model/errors.js';
import { type GitHubClient, ownerAndName } from '../../services/github/client.js';

const entry = z.object({
  path: z.string(),
  mode: z.string(),
  type: z.string(),
  sha: z.string(),
  size: z.number().default(0),
});
const listing = z.object({ sha: z.string(), truncated: z.boolean(), tree: z.array(entry) });

export type GitHubTreeEntry = z.infer<typeof entry>;
type Listing = z.infer<typeof listing>;

/** The files and folders of one commit. One request lists them all, unless there are more than GitHub will send. */
export class Tree {
  readonly #client: GitHubClient;
  readonly #repository: string;
  readonly #listings = new Map<string, Listing>();
  /** The id of the tree or of its commit: GitHub answers with either. */
  readonly id: string;

  private constructor(client: GitHubClient, repository: string, top: Listing) {
    this.#client = client;
    this.#repository = repository;
    this.id = top.sha;
    this.#listings.set(`${top.sha} whole`, top);
  }

  static async at(client: GitHubClient, repository: string, ref: string): Promise<Tree> {
    return new Tree(client, repository, await list(client, repository, ref, 'whole'));
  }

  /** At least the entries of every folder that `enters` accepts, with paths from the root. */
  entries(enters: (folder: string) => boolean): Promise<GitHubTreeEntry[]> {
    return this.#walk(this.id, '', enters);
  }

  async #walk(id: string, prefix: string, enters: (folder: string) => boolean): Promise<GitHubTreeEntry[]> {
    const placed = ({ tree }: Listing) => tree.map((each) => ({ ...each, path: prefix + each.path }));
    const whole = await this.#list(id, 'whole');
    if (!whole.truncated) return placed(whole);
    const level = await this.#list(id, 'level');
    if (level.truncated) {
      throw new ServiceError('permanent', `${this.#repository}/${prefix} holds more files than GitHub will list.`);
    }
    const own = placed(level);
    const below: GitHubTreeEntry[][] = [];
    for (const { type, path, sha } of own) {
      if (type === 'tree' && enters(path)) below.push(await this.#walk(sha, `${path}/`, enters));
    }
    return [own, ...below].flat();
  }

  async #list(id: string, depth: Depth): Promise<Listing> {
    const found = this.#listings.get(`${id} ${depth}`) ?? (await list(this.#client, this.#repository, id, depth));
    this.#listings.set(`${id} ${depth}`, found);
    return found;
  }
}

type Depth = 'whole' | 'level';

async function list(client: GitHubClient, repository: string, ref: string, depth: Depth): Promise<Listing> {
  // Any value of `recursive` means yes, even 0.
  const parameters = { ...ownerAndName(repository), ref, ...(depth === 'whole' && { recursive: 1 }) };
  const found = await client.rest('GET /repos/{owner}/{name}/git/trees/{ref}', parameters, listing);
  // A listing that was cut short says nothing of what is absent, and is large.
  return found.truncated ? { ...found, tree: [] } : found;
}
