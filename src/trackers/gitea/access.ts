import { z } from 'zod';
import { type GiteaClient, listOfShape } from '../../services/gitea/client.js';
import { isRefusal, nullIfMissing } from '../../services/gitea/failures.js';
import { type GiteaRepository, type GiteaUser, giteaUser } from '../../services/gitea/repository.js';

const WRITE_ACCESS = ['write', 'admin', 'owner'];

const grant = z.object({ permission: z.string() });
const team = grant.extend({ id: z.number(), units_map: z.record(z.string(), z.string()).nullish() });

/** Who the token is, and who else works on the repository. Each question is asked once, and only when it comes up. */
export class Access {
  readonly viewer: GiteaUser;
  readonly #client: GiteaClient;
  readonly #repository: GiteaRepository;
  readonly #mayWrite = new Map<number, boolean>();
  #assignable: GiteaUser[] | null = null;

  constructor(client: GiteaClient, repository: GiteaRepository, viewer: GiteaUser) {
    this.viewer = viewer;
    this.#client = client;
    this.#repository = repository;
  }

  /** Collaborators with write access, and the members of every team that has the repository. */
  async assignable(): Promise<GiteaUser[]> {
    this.#assignable ??= await this.#client.get(`${this.#repository.path}/assignees`, listOfShape(giteaUser));
    return this.#assignable;
  }

  /** Only an administrator of the repository may ask for a person's permission. To others, being assignable must do. */
  async mayWrite({ id, login }: GiteaUser): Promise<boolean> {
    if (id === this.viewer.id) return true;
    if (!(await this.assignable()).some((user) => user.id === id)) return false;
    if (!this.#repository.permissions.admin) return true;
    if (!this.#mayWrite.has(id)) this.#mayWrite.set(id, await this.#isWriter(login));
    return this.#mayWrite.get(id) === true;
  }

  /** The permission of someone who writes through a team is given as `none`, so the teams are asked as well. */
  async #isWriter(login: string): Promise<boolean> {
    const [client, { path }] = [this.#client, this.#repository];
    const own = await client.get(`${path}/collaborators/${login}/permission`, grant).catch(nullIfMissing);
    if (WRITE_ACCESS.includes(own?.permission ?? '')) return true;
    try {
      for (const { id, permission, units_map: units } of await client.get(`${path}/teams`, listOfShape(team))) {
        if (!WRITE_ACCESS.includes(units?.['repo.issues'] ?? permission)) continue;
        if (await client.get(`/teams/${id}/members/${login}`, giteaUser).catch(nullIfMissing)) return true;
      }
      return false;
    } catch (error) {
      // Only an organisation's owners may look into every team, and a person's repository has none.
      if (isRefusal(error, 403, 405)) return error.status === 403;
      throw error;
    }
  }
}
