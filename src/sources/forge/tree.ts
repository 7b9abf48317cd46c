import { z } from 'zod';
import { ServiceError } from '../../model/errors.js';

const entry = z.object({
  path: z.string(),
  mode: z.string(),
  type: z.string(),
  sha: z.string(),
  size: z.number().default(0),
});
export const treeListing = z.object({ sha: z.string(), truncated: z.boolean(), tree: z.array(entry) });

export type TreeEntry = z.infer<typeof entry>;
export type TreeListing = z.infer<typeof treeListing>;

/** The files and folders of one commit. One request lists them all, unless there are more than the host will send. */
export class Tree {
  readonly #ask: ListTree;
  readonly #repository: string;
  readonly #listings = new Map<string, TreeListing>();
  /** The id of the tree or of its commit: a host answers with either. */
  readonly id: string;

  private constructor(list: ListTree, repository: string, top: TreeListing) {
    this.#ask = list;
    this.#repository = repository;
    this.id = top.sha;
    this.#listings.set(`${top.sha} whole`, top);
  }

  static async at(list: ListTree, repository: string, ref: string): Promise<Tree> {
    return new Tree(list, repository, await list(ref, 'whole'));
  }

  /** At least the entries of every folder that `enters` accepts, with paths from the root. */
  entries(enters: (folder: string) => boolean): Promise<TreeEntry[]> {
    return this.#walk(this.id, '', enters);
  }

  async #walk(id: string, prefix: string, enters: (folder: string) => boolean): Promise<TreeEntry[]> {
    const placed = ({ tree }: TreeListing) => tree.map((each) => ({ ...each, path: prefix + each.path }));
    const whole = await this.#list(id, 'whole');
    if (!whole.truncated) return placed(whole);
    const level = await this.#list(id, 'level');
    if (level.truncated) {
      throw new ServiceError('permanent', `${this.#repository}/${prefix} holds more files than its host will list.`);
    }
    const own = placed(level);
    const below: TreeEntry[][] = [];
    for (const { type, path, sha } of own) {
      if (type === 'tree' && enters(path)) below.push(await this.#walk(sha, `${path}/`, enters));
    }
    return [own, ...below].flat();
  }

  async #list(id: string, depth: Depth): Promise<TreeListing> {
    const found = this.#listings.get(`${id} ${depth}`) ?? (await this.#ask(id, depth));
    this.#listings.set(`${id} ${depth}`, found);
    return found;
  }
}

type Depth = 'whole' | 'level';

/** A listing that was cut short says nothing of what is absent, so it needs no entries. */
export type ListTree = (ref: string, depth: Depth) => Promise<TreeListing>;
