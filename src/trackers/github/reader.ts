import { z } from 'zod';
import { ServiceError } from '../../model/errors.js';
import { chunksOf } from '../../model/group.js';
import type { Issue, Value } from '../../model/issue.js';
import { pageInfo } from '../../services/github/client.js';
import type { GitHubGraphError } from '../../services/github/failures.js';
import { type IssueBody, markersIn } from '../forge/body.js';
import { claimOf } from '../forge/claim.js';
import { carries } from '../forge/label-set.js';
import { asDashboard, dashboardClaimOf } from './claim.js';
import { closureOf } from './closure.js';
import type { GitHubContext } from './context.js';
import { type IssueNode, isHidden, issueFields, issueNode, refersToHidden } from './issue-node.js';
import { isViewer, MarkerTrust } from './trust.js';

const PAGE_SIZE = 100;
/** GitHub kills a request after ten seconds, and a full page of long issues can take that long every time. */
const SMALL_PAGE_SIZE = 25;

/** An issue, with the raw data that a write needs. */
export interface FetchedIssue {
  issue: Issue;
  node: IssueNode;
  body: IssueBody;
}

const page = z.object({ node: z.object({ issues: z.object({ nodes: z.array(issueNode), pageInfo }) }) });
const byId = z.object({ nodes: z.array(issueNode.nullable()) });
const byNumber = z.object({ node: z.record(z.string(), issueNode.nullable()) });

/** Reads issues whole, or throws. */
export class IssueReader {
  /** What to select of an issue, in a query or in a mutation's answer. */
  readonly fields: string;
  readonly #context: GitHubContext;
  readonly #trust: MarkerTrust;

  constructor(context: GitHubContext) {
    this.fields = `${issueFields(context.repository.features)} ${context.board?.issueFields ?? ''}`;
    this.#context = context;
    this.#trust = new MarkerTrust(context.client, context.repository);
  }

  /** Oldest first: no edit reorders that, so none can make an issue slip between two pages. */
  async list(filter: { labels?: string[]; since?: string }): Promise<Issue[]> {
    const { client, repository } = this.#context;
    const document = `query Issues($id: ID!, $filter: IssueFilters, $size: Int!, $after: String) {
      node(id: $id) { ... on Repository {
        issues(filterBy: $filter, orderBy: { field: CREATED_AT, direction: ASC }, first: $size, after: $after) {
          nodes { ${this.fields} }
          pageInfo { hasNextPage endCursor }
        }
      } }
    }`;
    const issues = new Map<string, Issue>();
    const variables = { id: repository.id, filter, size: PAGE_SIZE, after: null as string | null };
    const ask = () => client.query(document, variables, page, { tolerate: refersToHidden });
    for (;;) {
      const { node } = await ask().catch((error: unknown) => {
        if (!(error instanceof ServiceError && error.kind === 'transient') || variables.size < PAGE_SIZE) throw error;
        variables.size = SMALL_PAGE_SIZE;
        return ask();
      });
      for (const { issue } of await this.parseAll(node.issues.nodes)) issues.set(issue.id, issue);
      const { hasNextPage, endCursor } = node.issues.pageInfo;
      if (!hasNextPage) return [...issues.values()];
      if (endCursor === null || endCursor === variables.after) {
        throw new ServiceError('transient', `GitHub's listing of ${repository.name} stopped before its end.`);
      }
      variables.after = endCursor;
    }
  }

  async byIds(ids: readonly string[]): Promise<FetchedIssue[]> {
    const document = `query IssuesById($ids: [ID!]!) { nodes(ids: $ids) { ... on Issue { ${this.fields} } } }`;
    const fetchedIssues: FetchedIssue[] = [];
    for (const some of chunksOf([...new Set(ids)], PAGE_SIZE)) {
      fetchedIssues.push(...(await this.#lookUp(document, { ids: some }, byId, ({ nodes }) => nodes)));
    }
    return fetchedIssues;
  }

  async byNumbers(numbers: readonly number[]): Promise<FetchedIssue[]> {
    const fetchedIssues: FetchedIssue[] = [];
    for (const some of chunksOf([...new Set(numbers)], PAGE_SIZE)) {
      const document = `query IssuesByNumber($id: ID!) {
        node(id: $id) { ... on Repository { ${some.map((n) => `n${n}: issue(number: ${n}) { ...fields }`).join(' ')} } }
      }
      fragment fields on Issue { ${this.fields} }`;
      const { id } = this.#context.repository;
      fetchedIssues.push(...(await this.#lookUp(document, { id }, byNumber, ({ node }) => Object.values(node))));
    }
    return fetchedIssues;
  }

  async parseAll(nodes: readonly IssueNode[]): Promise<FetchedIssue[]> {
    const { labels } = this.#context;
    const dashboards = nodes.flatMap((node) => asDashboard(node, carries(node, labels.set.ours)) ?? []);
    await this.#trust.learn([...nodes.filter(({ body }) => markersIn(body).length > 0), ...dashboards]);
    if (nodes.length > 0) await this.#context.board?.cards.load([]);
    return nodes.map((node) => this.parse(node));
  }

  /** Only for an issue that we wrote last, or whose writer has been looked up. */
  parse(given: IssueNode): FetchedIssue {
    const { repository, labels, trackerFields, board } = this.#context;
    // GitHub may tell an app that it did not write its own issue.
    const node = given.author && isViewer(given.author, repository) ? { ...given, viewerDidAuthor: true } : given;
    const listed = carries(node, labels.set.ours);
    const { claim, body } =
      dashboardClaimOf(node, listed, this.#trust, repository) ?? claimOf(node, this.#trust.isTrusted(node), listed);
    const values: Record<string, Value> = {};
    for (const trackerField of trackerFields.values()) {
      const value = trackerField.read(node, body);
      if (value !== undefined) values[trackerField.id] = value;
    }
    const isConverted = node.endings.some(({ __typename }) => __typename === 'ConvertedToDiscussionEvent');
    const issue: Issue = {
      id: node.id,
      ref: `#${node.number}`,
      url: node.url,
      createdAt: node.createdAt,
      createdByUs: node.viewerDidAuthor,
      claim,
      lifecycle: isConverted ? 'moved' : 'live',
      closure: closureOf(node, claim.kind === 'marked' ? claim.marker : null, repository),
      listed,
      values,
      automated: [],
    };
    const { addToDebt } = labels.set;
    if (addToDebt && carries(node, addToDebt)) issue.offer = { text: node.body, isPublic: repository.isPublic };
    return { issue: board?.withCard(issue, node) ?? issue, node, body };
  }

  /** An issue counts as gone only when GitHub says so of that issue, or it is now another repository's. */
  async #lookUp<T>(
    document: string,
    variables: Record<string, unknown>,
    shape: z.ZodType<T>,
    nodesIn: (answer: T) => (IssueNode | null)[],
  ): Promise<FetchedIssue[]> {
    const { client, repository } = this.#context;
    const gone = new Set<unknown>();
    const tolerate = (error: GitHubGraphError) => {
      if (!isHidden(error) || error.path?.length !== 2) return refersToHidden(error);
      gone.add(error.path[1]);
      return true;
    };
    const answers = nodesIn(await client.query(document, variables, shape, { tolerate }));
    const nodes = answers.filter((node) => node !== null);
    if (nodes.length + gone.size < answers.length) {
      throw new ServiceError('transient', `GitHub left an issue of ${repository.name} out, and did not say why.`);
    }
    await this.#context.board?.cards.load(nodes.map(({ id }) => id));
    return this.parseAll(nodes.filter((node) => node.repository.id === repository.id));
  }
}
