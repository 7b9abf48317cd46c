import { z } from 'zod';
import { ServiceError } from '../../../model/errors.js';
import type { Value } from '../../../model/issue.js';
import { oneLine } from '../../../model/words.js';
import { type GitHubClient, ownerAndName } from '../../../services/github/client.js';
import { asText } from '../../forge/text.js';
import { MILESTONE_PAGE, milestonePage, type TrackerRepository } from '../repository.js';
import { type GitHubField } from './field.js';

const TITLE_LIMIT = 255;

const LIST = `query Milestones($id: ID!, $after: String) {
  node(id: $id) { ... on Repository { milestones(first: 100, after: $after) { ${MILESTONE_PAGE} } } }
}`;
const listed = z.object({ node: z.object({ milestones: milestonePage }) });

/** Milestones are found by title, whatever its letter case, open or closed. */
export function milestoneField(client: GitHubClient, repository: TrackerRepository): GitHubField {
  const ids = new Map<string, string>();
  const idOf = (title: string | null) => ids.get(title?.toLowerCase() ?? '') ?? null;

  /** Gives the cursor of the next page, if there is one. */
  function learn({ nodes, pageInfo }: z.infer<typeof milestonePage>): string | null {
    for (const { id, title } of nodes) ids.set(title.toLowerCase(), id);
    return pageInfo.hasNextPage ? pageInfo.endCursor : null;
  }

  let unread = learn(repository.firstMilestones);

  async function readFrom(after: string | null): Promise<void> {
    unread = learn((await client.query(LIST, { id: repository.id, after }, listed)).node.milestones);
    if (unread !== null) await readFrom(unread);
  }

  async function createMissing(value: Value): Promise<void> {
    const title = asText(value);
    if (title !== null && !idOf(title) && unread !== null) await readFrom(unread);
    if (title === null || idOf(title)) return;
    const { owner, name: repo } = ownerAndName(repository.name);
    try {
      // GraphQL cannot make one.
      const route = 'POST /repos/{owner}/{repo}/milestones';
      const made = await client.rest(route, { owner, repo, title }, z.object({ node_id: z.string() }));
      ids.set(title.toLowerCase(), made.node_id);
    } catch (error) {
      if (!(error instanceof ServiceError) || error.kind === 'throttled') throw error;
      // Someone may have made it since we looked, or only the reply was lost.
      await readFrom(null);
      if (!idOf(title)) throw error;
    }
  }

  const initial = (value: Value) => ({ milestoneId: idOf(asText(value)) });
  return {
    id: 'milestone',
    field: 'milestone',
    name: 'the milestone',
    shape: (value) => oneLine(asText(value) ?? '', TITLE_LIMIT),
    read: ({ milestone }) => milestone?.title ?? null,
    createMissing,
    initial,
    replacement: initial,
  };
}
