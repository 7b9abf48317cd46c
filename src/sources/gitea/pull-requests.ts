import { z } from 'zod';
import type { GiteaClient } from '../../services/gitea/client.js';
import { type GiteaRepository, utcTime } from '../../services/gitea/repository.js';

/** Once a branch is deleted, only `label` still has its name. */
const end = z.object({ label: z.string(), sha: z.string(), repo_id: z.number() });

export const giteaPullRequest = z.object({
  id: z.number(),
  number: z.number(),
  html_url: z.string(),
  state: z.enum(['open', 'closed']),
  merged_at: utcTime.nullish(),
  body: z.string(),
  head: end,
  base: end,
});
export type GiteaPullRequest = z.infer<typeof giteaPullRequest>;

/** Anyone can open a pull request from a fork's branch of any name. */
export const isFromWithin = ({ head }: GiteaPullRequest, { id }: GiteaRepository): boolean => head.repo_id === id;

export function openPullRequest(
  client: GiteaClient,
  { path }: GiteaRepository,
  fields: Record<'base' | 'head' | 'title' | 'body', string>,
): Promise<GiteaPullRequest> {
  return client.write('POST', `${path}/pulls`, fields, giteaPullRequest);
}

export async function editPullRequest(
  client: GiteaClient,
  { path }: GiteaRepository,
  number: string,
  fields: { body: string; state?: 'closed' },
): Promise<void> {
  await client.write('PATCH', `${path}/pulls/${number}`, fields, z.unknown());
}
