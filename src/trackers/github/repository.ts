import { z } from 'zod';
import { ServiceError } from '../../model/errors.js';
import { type GitHubClient, ownerAndName, pageInfo } from '../../services/github/client.js';
import { type ServerFeatures, withSupportedFeatures } from './features.js';
import { issueFields, refersToHidden } from './issue-node.js';

const REPOSITORIES_PER_REQUEST = 25;

export const WRITE_ACCESS = ['WRITE', 'MAINTAIN', 'ADMIN'];

export const userNode = z.object({ id: z.string(), login: z.string() });
export const milestonePage = z.object({ nodes: z.array(z.object({ id: z.string(), title: z.string() })), pageInfo });
export const MILESTONE_PAGE = 'nodes { id title } pageInfo { hasNextPage endCursor }';

const labelNode = z.object({ id: z.string() });

const answer = z.object({
  viewer: z.object({ login: z.string() }),
  repository: z.looseObject({
    id: z.string(),
    nameWithOwner: z.string(),
    url: z.string(),
    isPrivate: z.boolean(),
    isArchived: z.boolean(),
    hasIssuesEnabled: z.boolean(),
    viewerPermission: z.string().nullable(),
    viewerCanCreateIssues: z.boolean().optional(),
    assignableUsers: z.object({ nodes: z.array(userNode), pageInfo }),
    milestones: milestonePage,
    probe: z.object({ totalCount: z.number() }),
  }),
});

/** All that one request tells of a repository before its issues are read. */
export interface TrackerRepository {
  id: string;
  /** `owner/name` as it is now, which after a rename is not the configured one. */
  name: string;
  url: string;
  isPublic: boolean;
  /** Who we are. An app's login ends in `[bot]`. */
  viewer: string;
  /** Whether we are a GitHub App, or a workflow with its own token. */
  isApp: boolean;
  features: ServerFeatures;
  /** Why no issue can be written, if so. */
  refusal: ServiceError | null;
  /** Undefined on Enterprise Server before 3.22, which does not say. */
  mayCreateIssues: boolean | undefined;
  /** Label ids by lower-case name, for those of the labels asked about that exist. */
  labels: Map<string, string>;
  /** How many issues have the first of those labels. */
  labelledCount: number;
  firstUsers: z.infer<typeof answer>['repository']['assignableUsers'];
  firstMilestones: z.infer<typeof milestonePage>;
}

/** One request that asks the repository the same thing of each key. The answers come in the keys' order. */
export async function askEach<T>(
  client: GitHubClient,
  repository: TrackerRepository,
  keys: readonly string[],
  field: (variable: string) => string,
  shape: z.ZodType<T>,
): Promise<(T | undefined)[]> {
  const aliases = keys.map((_, index) => `k${index}`);
  const document = `query LookUp($id: ID!, ${aliases.map((alias) => `$${alias}: String!`).join(', ')}) {
    node(id: $id) { ... on Repository { ${aliases.map((alias) => `${alias}: ${field(`$${alias}`)}`).join(' ')} } }
  }`;
  const variables = { id: repository.id, ...Object.fromEntries(aliases.map((alias, index) => [alias, keys[index]])) };
  const { node } = await client.query(document, variables, z.object({ node: z.record(z.string(), shape) }));
  return aliases.map((alias) => node[alias]);
}

function refusalOf({ viewer, repository }: z.infer<typeof answer>): ServiceError | null {
  const { nameWithOwner: name, viewerPermission } = repository;
  if (repository.isArchived) {
    return new ServiceError('permanent', `${name} is archived, so its issues cannot be changed. Unarchive it.`);
  }
  // Without it GitHub takes an issue and drops its labels in silence. An app has no role, only permissions.
  if (!viewer.login.endsWith('[bot]') && viewerPermission !== null && !WRITE_ACCESS.includes(viewerPermission)) {
    return new ServiceError(
      'auth',
      `${viewer.login} has no write access to ${name}. Give that account the Write role.`,
    );
  }
  return null;
}

export async function readRepository(client: GitHubClient, name: string, labels: string[]): Promise<TrackerRepository> {
  const ask = (features: ServerFeatures) => {
    const repository = `repository(owner: $owner, name: $name) {
        id nameWithOwner url isPrivate isArchived hasIssuesEnabled viewerPermission
        ${features.has('mayCreateIssues') ? 'viewerCanCreateIssues' : ''}
        assignableUsers(first: 100) { nodes { id login } pageInfo { hasNextPage endCursor } }
        milestones(first: 100) { ${MILESTONE_PAGE} }
        ${labels.map((label, index) => `label${index}: label(name: ${JSON.stringify(label)}) { id }`).join(' ')}
        probe: issues(first: 1, labels: $ours) { totalCount nodes { ${issueFields(features)} } }
      }`;
    const part = {
      name: 'Repository',
      parameters: { owner: 'String!', name: 'String!', ours: '[String!]' },
      fields: { viewer: 'viewer { login }', repository },
      variables: { ...ownerAndName(name), ours: labels.slice(0, 1) },
      share: 1 / REPOSITORIES_PER_REQUEST,
      points: 0.07,
    };
    return client.queryInBatch(part, answer, { tolerate: refersToHidden });
  };
  const { answer: found, features } = await withSupportedFeatures(
    ['mayCreateIssues', 'blockedBy', 'duplicateOf'],
    ask,
  ).catch((error: unknown) => {
    if (!(error instanceof ServiceError && error.kind === 'not-found')) throw error;
    const advice = 'Check tracker.repository and tracker.apiUrl, and that the token or app may reach it.';
    throw new ServiceError('not-found', `GitHub shows no repository ${name}. ${advice}`);
  });
  const { repository } = found;
  if (!repository.hasIssuesEnabled) {
    throw new ServiceError('permanent', `${name} has issues turned off. Turn them on in its settings.`);
  }
  const idOf = (index: number) => labelNode.safeParse(repository[`label${index}`]).data?.id;
  return {
    id: repository.id,
    name: repository.nameWithOwner,
    url: repository.url,
    isPublic: !repository.isPrivate,
    viewer: found.viewer.login,
    isApp: found.viewer.login.endsWith('[bot]'),
    features,
    refusal: refusalOf(found),
    mayCreateIssues: repository.viewerCanCreateIssues,
    labels: new Map(
      labels.flatMap((label, index) => {
        const id = idOf(index);
        return id ? [[label.toLowerCase(), id] as const] : [];
      }),
    ),
    labelledCount: repository.probe.totalCount,
    firstUsers: repository.assignableUsers,
    firstMilestones: repository.milestones,
  };
}
