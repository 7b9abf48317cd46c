import { z } from 'zod';
import { ServiceError } from '../../model/errors.js';
import type { GiteaClient } from './client.js';
import { nullIfMissing } from './failures.js';

export const giteaUser = z.object({ id: z.number(), login: z.string() });
export type GiteaUser = z.infer<typeof giteaUser>;

/** Gitea gives times in its own zone. */
export const utcTime = z.iso.datetime({ offset: true }).transform((time) => new Date(time).toISOString());

export const giteaRepository = z
  .object({
    id: z.number(),
    /** As it is now, which after a rename is not what was asked for. */
    full_name: z.string(),
    html_url: z.string(),
    owner: z.object({ login: z.string(), visibility: z.string() }),
    private: z.boolean(),
    fork: z.boolean(),
    archived: z.boolean(),
    empty: z.boolean(),
    default_branch: z.string(),
    created_at: z.string(),
    /** A push to any branch moves it. */
    updated_at: z.string(),
    open_issues_count: z.number(),
    topics: z.array(z.string()).nullish(),
    permissions: z.object({ admin: z.boolean(), push: z.boolean() }),
    /** Absent when issues are turned off, or kept in another system. */
    internal_tracker: z.object({ enable_issue_dependencies: z.boolean() }).nullish(),
  })
  .transform((repository) => ({
    ...repository,
    path: `/repos/${repository.full_name}`,
    // A repository that is not private is still hidden when its owner is.
    isPublic: !repository.private && repository.owner.visibility === 'public',
  }));
export type GiteaRepository = z.infer<typeof giteaRepository>;

/** Null when it does not exist, or the token may not see it. */
export const findRepository = (client: GiteaClient, name: string): Promise<GiteaRepository | null> =>
  client.get(`/repos/${name}`, giteaRepository).catch(nullIfMissing);

export async function readRepository(client: GiteaClient, name: string): Promise<GiteaRepository> {
  const repository = await findRepository(client, name);
  if (repository) return repository;
  const message = `${client.webUrl} has no repository ${name} that this token can see. Check the name, and its access.`;
  throw new ServiceError('not-found', message);
}
