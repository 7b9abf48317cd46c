import { isDeepStrictEqual } from 'node:util';
import { DAY_MS } from '../../model/day.js';
import type { GitHubContext } from './context.js';
import { type IssueNode, undatedFields, undatedNode } from './issue-node.js';
import { issuesById, listIssues, wholeIssues } from './listing.js';

/** GitHub does not document what moves `updatedAt`. If we are wrong about a field, it is not for longer than this. */
const KEPT_MS = 7 * DAY_MS;
/** `updatedAt` has whole seconds, so it would not show a second edit within the second of the first. */
const SETTLED_AFTER_MS = 2000;

interface KeptListing {
  /** A label or a person can be renamed or deleted, on every issue at once, with no issue's `updatedAt` moving. */
  names: unknown;
  listedAt: number;
  nodes: Map<string, IssueNode>;
}

/**
 * The issues with any of these labels, as they are now. Every one is listed each time, so that one which has gone is
 * missed, and with all that changes without moving `updatedAt`. The rest comes from the cache while `updatedAt` stands.
 */
export async function listLabelled(context: GitHubContext, fields: string, labels: string[]): Promise<IssueNode[]> {
  const { client, repository, accounts, board, cache } = context;
  const key = `issues ${client.credential} ${repository.url} ${labels.join()} ${fields}`;
  const names = [repository.viewer, repository.labels, repository.firstUsers.nodes, accounts];
  const now = client.serverTime();
  const found = await cache.get<KeptListing>(key);
  const isUseful = (kept: KeptListing) =>
    isDeepStrictEqual(kept.names, names) &&
    Math.abs(now - kept.listedAt) < KEPT_MS &&
    kept.nodes.size * 2 > repository.labelledCount;
  const keep = (nodes: readonly IssueNode[], listedAt: number) => {
    const settled = nodes.filter(({ updatedAt }) => Date.parse(updatedAt) + SETTLED_AFTER_MS <= now);
    return cache.set(key, { names, listedAt, nodes: new Map(settled.map((node) => [node.id, node])) });
  };

  if (!found || !isUseful(found)) {
    const nodes = await listIssues(context, wholeIssues(fields), { labels }, repository.labelledCount);
    if (nodes.length > 0) await keep(nodes, now);
    return nodes;
  }
  const brief = {
    name: 'IssuesInBrief',
    fields: `${undatedFields(repository.features)} ${board?.issueFields ?? ''}`,
    shape: undatedNode,
    perRequest: board ? 500 : 1000,
  };
  const listed = await listIssues(context, brief, { labels }, repository.labelledCount);
  const changed = listed.flatMap(({ id, updatedAt }) => (found.nodes.get(id)?.updatedAt === updatedAt ? [] : id));
  const fresh = new Map((await issuesById(context, fields, changed)).map((node) => [node.id, node]));
  const nodes = listed.flatMap((node) => {
    const kept = found.nodes.get(node.id);
    return kept?.updatedAt === node.updatedAt ? { ...kept, ...node } : (fresh.get(node.id) ?? []);
  });
  if (changed.length > 0 || nodes.length < found.nodes.size) await keep(nodes, found.listedAt);
  return nodes;
}
