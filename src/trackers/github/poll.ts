import { z } from 'zod';
import type { Some } from '../../model/group.js';
import type { Stamp } from '../../model/service.js';
import { GitHubClient, ownerAndName } from '../../services/github/client.js';
import type { TrackerSetup } from '../descriptor.js';
import type { GitHubTrackerOptions } from './options.js';

const REPOSITORIES_PER_REQUEST = 100;
const REPOSITORY = `repository(owner: $owner, name: $name) {
  issues(first: 1, labels: $labels, orderBy: { field: UPDATED_AT, direction: DESC }) { totalCount nodes { updatedAt } }
}`;

const issues = z.object({ totalCount: z.number(), nodes: z.array(z.object({ updatedAt: z.string() })) });
const answer = z.object({ repository: z.object({ issues }).nullable() });

/** An edit moves the latest `updatedAt`, and an issue that leaves moves the count. An edit on a board moves neither. */
export function pollIssues(setups: Some<TrackerSetup<GitHubTrackerOptions>>): Promise<Stamp[]> {
  const [{ options: connection, env, context }] = setups;
  const client = new GitHubClient(connection, env, context);
  return Promise.all(
    setups.map(async ({ options: { repository, label, addToDebtLabel } }) => {
      const part = {
        name: 'PollIssues',
        parameters: { owner: 'String!', name: 'String!', labels: '[String!]' },
        fields: { repository: REPOSITORY },
        variables: { ...ownerAndName(repository), labels: addToDebtLabel ? [label, addToDebtLabel] : [label] },
        share: 1 / REPOSITORIES_PER_REQUEST,
        points: 0.01,
      };
      const found = (await client.queryInBatch(part, answer, { tolerate: ({ path }) => path !== undefined }))
        .repository;
      return found && `${found.issues.totalCount} ${found.issues.nodes[0]?.updatedAt ?? ''}`;
    }),
  );
}
