import { z } from 'zod';
import { ServiceError } from '../../model/errors.js';
import type { GiteaClient } from '../../services/gitea/client.js';
import { isRefusal } from '../../services/gitea/failures.js';
import type { GiteaRepository } from '../../services/gitea/repository.js';
import { isNamed, type LabelSpec } from '../forge/label-set.js';
import { giteaLabel } from './records.js';

interface Named {
  id: number;
  name: string;
}

interface Collection<Spec> {
  list(): Promise<Named[]>;
  create(spec: Spec): Promise<Named>;
  remove(id: number): Promise<unknown>;
}

/** Labels or milestones, found by name in any letter case, read on first use, and made when missing. */
export class NameIndex<Spec extends { name: string }> {
  readonly #collection: Collection<Spec>;
  #known: Named[] | null = null;

  constructor(collection: Collection<Spec>) {
    this.#collection = collection;
  }

  /** Gitea lets several share a name. Should another process make one at the same moment, the older one is kept. */
  async idOf(spec: Spec): Promise<number> {
    const find = () => this.#known?.find((each) => isNamed(each, spec));
    if (!find()) await this.#refresh();
    const present = find();
    if (present) return present.id;
    const made = await this.#collection.create(spec).catch((error: unknown) => {
      if (error instanceof ServiceError && error.mayHaveLanded) return error;
      throw error;
    });
    await this.#refresh();
    const oldest = find();
    if (made instanceof ServiceError) {
      if (oldest) return oldest.id;
      throw made;
    }
    if (oldest && oldest.id !== made.id) await this.#collection.remove(made.id);
    return (oldest ?? made).id;
  }

  async #refresh(): Promise<void> {
    this.#known = (await this.#collection.list()).sort((a, b) => a.id - b.id);
  }
}

/** An organisation's labels serve all its repositories. The token may not be allowed to list them. */
export function organizationLabels(client: GiteaClient, { owner }: GiteaRepository): Promise<Named[]> {
  return client.list(`/orgs/${owner.login}/labels`, giteaLabel).catch((error: unknown) => {
    if (isRefusal(error, 403, 404)) return [];
    throw error;
  });
}

/** Issues can be listed only by a label of the repository's own, so `listedBy` is never taken from its organisation. */
export function labelsOf(client: GiteaClient, repository: GiteaRepository, listedBy: LabelSpec): NameIndex<LabelSpec> {
  const path = `${repository.path}/labels`;
  let shared: Named[] | undefined;
  return new NameIndex({
    async list() {
      shared ??= (await organizationLabels(client, repository)).filter((label) => !isNamed(label, listedBy));
      return [...(await client.list(path, giteaLabel)), ...shared];
    },
    create: ({ name, color, description }) => client.write('POST', path, { name, color, description }, giteaLabel),
    remove: (id) => client.write('DELETE', `${path}/${id}`, undefined, z.unknown()),
  });
}

const milestone = z.object({ id: z.number(), title: z.string() }).transform(({ id, title }) => ({ id, name: title }));

export function milestonesOf(client: GiteaClient, repository: GiteaRepository): NameIndex<{ name: string }> {
  const path = `${repository.path}/milestones`;
  return new NameIndex({
    list: () => client.list(path, milestone, { state: 'all' }),
    create: ({ name }) => client.write('POST', path, { title: name }, milestone),
    remove: (id) => client.write('DELETE', `${path}/${id}`, undefined, z.unknown()),
  });
}
