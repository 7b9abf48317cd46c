import { z } from 'zod';
import { listOfShape } from '../../services/gitea/client.js';
import { giteaUser, utcTime } from '../../services/gitea/repository.js';

export const giteaLabel = z.object({ id: z.number(), name: z.string() });

export const giteaIssue = z.object({
  id: z.number(),
  number: z.number(),
  html_url: z.string(),
  title: z.string(),
  body: z.string(),
  state: z.enum(['open', 'closed']),
  user: giteaUser,
  labels: listOfShape(giteaLabel),
  assignees: listOfShape(giteaUser),
  milestone: z.object({ title: z.string() }).nullish(),
  /** In the server's zone, in which its pages show the day too. */
  due_date: z.string().nullish(),
  created_at: utcTime,
  closed_at: utcTime.nullish(),
  /** Pull requests are numbered, listed and fetched with the issues. */
  pull_request: z.looseObject({}).nullish(),
  repository: z.object({ id: z.number(), full_name: z.string() }),
});
export type GiteaIssue = z.infer<typeof giteaIssue>;

export const timelineEvent = z.object({
  type: z.string(),
  body: z.string(),
  user: giteaUser.nullish(),
  /** For a reference from a pull request: `closes`, if merging it closes the issue. */
  ref_action: z.string().nullish(),
});
export type TimelineEvent = z.infer<typeof timelineEvent>;

/** The API finds an issue only by its number, which never changes, since Gitea cannot move an issue. */
export const idOf = ({ repository, number }: GiteaIssue): string => `${repository.id}-${number}`;

/** Null for an issue of another repository. */
export function numberOf(id: string, repository: { id: number }): number | null {
  const [, owner, number] = /^(\d+)-(\d+)$/.exec(id) ?? [];
  return Number(owner) === repository.id ? Number(number) : null;
}
