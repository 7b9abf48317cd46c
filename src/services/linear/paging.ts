import { z } from 'zod';
import { LinearFailure } from './failures.js';

export const PAGE_INFO = 'pageInfo { hasNextPage endCursor }';

export interface LinearPage<Node> {
  nodes: Node[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

export const pageOf = <Node>(node: z.ZodType<Node>): z.ZodType<LinearPage<Node>> =>
  z.object({
    nodes: z.array(node),
    pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
  });

/** The nodes of `first` and of every page after it. */
export async function allNodes<Node>(
  first: LinearPage<Node>,
  next: (after: string) => Promise<LinearPage<Node>>,
): Promise<Node[]> {
  const nodes = [...first.nodes];
  const cursors = new Set<string>();
  for (let { pageInfo } = first; pageInfo.hasNextPage; ) {
    const after = pageInfo.endCursor;
    if (after === null || cursors.has(after)) {
      throw new LinearFailure('transient', 'Linear said that a listing goes on, and gave no way to its next page.');
    }
    cursors.add(after);
    const page = await next(after);
    nodes.push(...page.nodes);
    pageInfo = page.pageInfo;
  }
  return nodes;
}
