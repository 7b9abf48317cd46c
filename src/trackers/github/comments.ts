import { z } from 'zod';
import { ServiceError } from '../../model/errors.js';
import { chunksOf } from '../../model/group.js';
import type { Issue } from '../../model/issue.js';
import type { Activity, NewComment } from '../../model/tracker.js';
import { hasOthersText } from '../forge/body.js';
import { hasOthersLabel } from '../forge/label-set.js';
import type { GitHubContext } from './context.js';
import { isHidden, nodesOf } from './issue-node.js';

const PAGE_SIZE = 50;

const ACTIVITY = `query Activity($ids: [ID!]!) { nodes(ids: $ids) { ... on Issue {
  id body
  labels(first: 100) { nodes { id name } }
  comments(last: 30) { nodes { body author { __typename } } }
  links: timelineItems(last: 10, itemTypes: [CONNECTED_EVENT, CROSS_REFERENCED_EVENT]) {
    nodes { __typename ... on CrossReferencedEvent { willCloseTarget } }
  }
} } }`;

const activityNode = z.object({
  id: z.string(),
  body: z.string(),
  labels: nodesOf(z.object({ id: z.string(), name: z.string() })),
  comments: nodesOf(z.object({ body: z.string(), author: z.object({ __typename: z.string() }).nullable() })),
  links: nodesOf(z.object({ __typename: z.string(), willCloseTarget: z.boolean().optional() })),
});

export async function readActivity({ client, labels }: GitHubContext, issues: readonly Issue[]) {
  const activity = new Map<string, Activity>();
  for (const some of chunksOf(issues, PAGE_SIZE)) {
    const shape = z.object({ nodes: z.array(activityNode.nullable()) });
    const { nodes } = await client.query(ACTIVITY, { ids: some.map(({ id }) => id) }, shape, { tolerate: isHidden });
    for (const node of nodes.filter((each) => each !== null)) {
      activity.set(node.id, {
        comments: node.comments.map(({ body, author }) => ({ text: body, isAutomated: author?.__typename === 'Bot' })),
        hasOtherWork:
          hasOthersText(node.body) ||
          hasOthersLabel(node, labels.set) ||
          node.links.some(({ willCloseTarget }) => willCloseTarget !== false),
      });
    }
  }
  return activity;
}

export async function postComments({ client }: GitHubContext, comments: readonly NewComment[]) {
  const mutations = comments.map(({ issue, text }) => ({
    name: 'addComment',
    input: { subjectId: issue.id, body: text },
  }));
  try {
    return (await client.mutate(mutations)).map(({ error }) => error);
  } catch (error) {
    if (!(error instanceof ServiceError)) throw error;
    return comments.map(() => error);
  }
}
