import { chunksOf } from '../../model/group.js';
import type { Issue } from '../../model/issue.js';
import type { Activity, NewComment } from '../../model/tracker.js';
import { CREATE_COMMENT } from './mutations.js';
import type { LinearContext } from './progress.js';
import { ACTIVITY } from './queries.js';
import { MARKER_SITE } from './records.js';

/** Each issue's nested lists count against Linear's ceiling on the cost of a query. */
const PAGE_SIZE = 25;

export async function readActivity({ api, workspace }: LinearContext, issues: readonly Issue[]) {
  const { label, labels, overdueLabel } = workspace.options;
  const ourLabels = new Set([label, ...labels, overdueLabel || label].map((name) => name.toLowerCase()));
  const activity = new Map<string, Activity>();
  for (const some of chunksOf(issues, PAGE_SIZE)) {
    const filter = { id: { in: some.map(({ id }) => id) } };
    for (const node of (await api.query(ACTIVITY, { filter, first: some.length })).issues.nodes) {
      const comments = node.comments.nodes.toSorted((a, b) => a.createdAt.localeCompare(b.createdAt));
      activity.set(node.id, {
        comments: comments.map(({ body, user }) => ({ text: body, isAutomated: user?.app ?? true })),
        hasOtherWork:
          node.children.nodes.length > 0 ||
          node.labels.nodes.some(({ name }) => !ourLabels.has(name.toLowerCase())) ||
          node.attachments.nodes.some(({ url }) => !url.startsWith(MARKER_SITE)),
      });
    }
  }
  return activity;
}

export async function postComments({ api }: LinearContext, comments: readonly NewComment[]) {
  const calls = comments.map(({ issue, text }) => ({ input: { issueId: issue.id, body: text } }));
  return (await api.mutateEach(CREATE_COMMENT, calls)).map(({ error }) => error);
}
