import type { Issue, Value } from '../../model/issue.js';
import { type IssueBody, markersIn } from '../forge/body.js';
import { claimOf } from '../forge/claim.js';
import { carries } from '../forge/label-set.js';
import { listLabelled } from './cached-listing.js';
import { asDashboard, dashboardClaimOf } from './claim.js';
import { closureOf } from './closure.js';
import type { GitHubContext } from './context.js';
import { type IssueNode, issueFields } from './issue-node.js';
import { type IssueFilter, issuesById, issuesByNumber, listIssues, wholeIssues } from './listing.js';
import { isViewer, MarkerTrust } from './trust.js';

/** An issue, with the raw data that a write needs. */
export interface FetchedIssue {
  issue: Issue;
  node: IssueNode;
  body: IssueBody;
}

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

  /** Never from the cache. */
  async list(filter: IssueFilter): Promise<Issue[]> {
    return this.#issuesOf(await listIssues(this.#context, wholeIssues(this.fields), filter));
  }

  /** Those with any one of the labels. */
  async labelled(labels: string[]): Promise<Issue[]> {
    return this.#issuesOf(await listLabelled(this.#context, this.fields, labels));
  }

  async byIds(ids: readonly string[]): Promise<FetchedIssue[]> {
    return this.#withFreshCards(await issuesById(this.#context, this.fields, ids));
  }

  async byNumbers(numbers: readonly number[]): Promise<FetchedIssue[]> {
    return this.#withFreshCards(await issuesByNumber(this.#context, this.fields, numbers));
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

  async #issuesOf(nodes: readonly IssueNode[]): Promise<Issue[]> {
    return (await this.parseAll(nodes)).map(({ issue }) => issue);
  }

  async #withFreshCards(nodes: readonly IssueNode[]): Promise<FetchedIssue[]> {
    if (nodes.length > 0) await this.#context.board?.cards.load(nodes.map(({ id }) => id));
    return this.parseAll(nodes);
  }
}
