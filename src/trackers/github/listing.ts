import { z } from 'zod';
import { ServiceError } from '../../model/errors.js';
import { chunksOf } from '../../model/group.js';
import { pageInfo } from '../../services/github/client.js';
import type { GitHubGraphError } from '../../services/github/failures.js';
import type { GitHubContext } from './context.js';
import { type IssueNode, isHidden, issueNode, refersToHidden } from './issue-node.js';

const PAGE_SIZE = 100;
/** GitHub kills a request after ten seconds, and a full page of long issues can take that long every time. */
const SMALL_PAGE_SIZE = 25;
/** Room on a first page for issues that have come since they were counted, and for offers. */
const SPARE_PLACES = 10;

/** What to ask of each issue. */
export interface IssueSelection<Node> {
  /** Names the query. */
  name: string;
  fields: string;
  shape: z.ZodType<Node>;
  /** How many such issues one request may hold, of all repositories together. */
  perRequest: number;
}

export interface IssueFilter {
  labels?: string[];
  since?: string;
}

export const wholeIssues = (fields: string): IssueSelection<IssueNode> => ({
  name: 'Issues',
  fields,
  shape: issueNode,
  perRequest: 300,
});

const pointsFor = ({ fields }: IssueSelection<unknown>, issues: number): number =>
  (1 + issues * (fields.match(/\((?:first|last):/g)?.length ?? 0)) / 100;

const pageShapes = new WeakMap<z.ZodType, z.ZodType>();

/** zod compiles each new object schema, which would cost more than the page. */
function pageOf<Node>(node: z.ZodType<Node>) {
  const make = () => z.object({ node: z.object({ issues: z.object({ nodes: z.array(node), pageInfo }) }) });
  if (!pageShapes.has(node)) pageShapes.set(node, make());
  return pageShapes.get(node) as ReturnType<typeof make>;
}

/**
 * Oldest first: no edit reorders that, so none can make an issue slip between two pages. With an `expected` count, a
 * short listing shares its request with those of other repositories.
 */
export async function listIssues<Node extends { id: string }>(
  { client, repository }: GitHubContext,
  selection: IssueSelection<Node>,
  filter: IssueFilter,
  expected = Number.POSITIVE_INFINITY,
): Promise<Node[]> {
  const node = `node(id: $id) { ... on Repository {
    issues(filterBy: $filter, orderBy: { field: CREATED_AT, direction: ASC }, first: $size, after: $after) {
      nodes { ${selection.fields} }
      pageInfo { hasNextPage endCursor }
    }
  } }`;
  const ask = (size: number, after: string | null) => {
    const isShort = after === null && expected < PAGE_SIZE && size > expected;
    const part = {
      name: selection.name,
      parameters: { id: 'ID!', filter: 'IssueFilters', size: 'Int!', after: 'String' },
      fields: { node },
      variables: { id: repository.id, filter, size, after },
      share: isShort ? Math.max(expected, SPARE_PLACES) / selection.perRequest : 1,
      points: pointsFor(selection, size),
    };
    return client.queryInBatch(part, pageOf(selection.shape), { tolerate: refersToHidden });
  };

  const nodes = new Map<string, Node>();
  let [most, after]: [number, string | null] = [PAGE_SIZE, null];
  for (;;) {
    const size = Math.min(most, after === null ? expected + SPARE_PLACES : most);
    const page: Awaited<ReturnType<typeof ask>> = await ask(size, after).catch((error: unknown) => {
      if (!(error instanceof ServiceError && error.kind === 'transient') || size <= SMALL_PAGE_SIZE) throw error;
      most = SMALL_PAGE_SIZE;
      return ask(most, after);
    });
    for (const each of page.node.issues.nodes) nodes.set(each.id, each);
    const { hasNextPage, endCursor } = page.node.issues.pageInfo;
    if (!hasNextPage) return [...nodes.values()];
    if (endCursor === null || endCursor === after) {
      throw new ServiceError('transient', `GitHub's listing of ${repository.name} stopped before its end.`);
    }
    after = endCursor;
  }
}

type Ask = (options: { tolerate(error: GitHubGraphError): boolean }) => Promise<(IssueNode | null)[]>;

/** An issue counts as gone only when GitHub says so of that issue, or it is now another repository's. */
async function lookUp({ repository }: GitHubContext, ask: Ask): Promise<IssueNode[]> {
  const gone = new Set<unknown>();
  const tolerate = (error: GitHubGraphError) => {
    if (!isHidden(error) || error.path?.length !== 2) return refersToHidden(error);
    gone.add(error.path[1]);
    return true;
  };
  const answers = await ask({ tolerate });
  const nodes = answers.filter((node) => node !== null);
  if (nodes.length + gone.size < answers.length) {
    throw new ServiceError('transient', `GitHub left an issue of ${repository.name} out, and did not say why.`);
  }
  return nodes.filter((node) => node.repository.id === repository.id);
}

const byId = z.object({ nodes: z.array(issueNode.nullable()) });
const byNumber = z.object({ node: z.record(z.string(), issueNode.nullable()) });

export async function issuesById(context: GitHubContext, fields: string, ids: readonly string[]): Promise<IssueNode[]> {
  const selection = wholeIssues(fields);
  const nodes: IssueNode[] = [];
  for (const some of chunksOf([...new Set(ids)], PAGE_SIZE)) {
    const part = {
      name: 'IssuesById',
      parameters: { ids: '[ID!]!' },
      fields: { nodes: `nodes(ids: $ids) { ... on Issue { ${fields} } }` },
      variables: { ids: some },
      share: Math.max(some.length, SPARE_PLACES) / selection.perRequest,
      points: pointsFor(selection, some.length),
    };
    nodes.push(...(await lookUp(context, async (how) => (await context.client.queryInBatch(part, byId, how)).nodes)));
  }
  return nodes;
}

export async function issuesByNumber(context: GitHubContext, fields: string, numbers: readonly number[]) {
  const { client, repository } = context;
  const nodes: IssueNode[] = [];
  for (const some of chunksOf([...new Set(numbers)], PAGE_SIZE)) {
    const document = `query IssuesByNumber($id: ID!) {
      node(id: $id) { ... on Repository { ${some.map((n) => `n${n}: issue(number: ${n}) { ...fields }`).join(' ')} } }
    }
    fragment fields on Issue { ${fields} }`;
    const ask: Ask = async (how) =>
      Object.values((await client.query(document, { id: repository.id }, byNumber, how)).node);
    nodes.push(...(await lookUp(context, ask)));
  }
  return nodes;
}
