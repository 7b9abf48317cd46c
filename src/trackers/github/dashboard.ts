import { z } from 'zod';
import { type DashboardDraft, type DashboardIssue, hasChanged, ticksIn } from '../../model/dashboard.js';
import type { Issue } from '../../model/issue.js';
import { checked, pageInfo } from '../../services/github/client.js';
import type { GitHubMutation } from '../../services/github/mutations.js';
import { renderDashboard } from '../forge/body.js';
import type { GitHubContext } from './context.js';
import { defuseMarkdown, defuseText } from './defuse.js';
import { actor, issueNode, nodesOf } from './issue-node.js';
import type { IssueReader } from './reader.js';
import { isViewer, MarkerTrust } from './trust.js';

const payload = z.object({ issue: issueNode });

export async function saveDashboard(
  { client, repository, labels }: GitHubContext,
  reader: IssueReader,
  draft: DashboardDraft,
  existing: DashboardIssue | null,
): Promise<Issue | null> {
  const { host } = new URL(repository.url);
  const content = {
    title: defuseText(draft.title, host),
    body: renderDashboard(defuseMarkdown(draft.text, host), draft.state, existing?.claim.text),
  };
  const select = `issue { ${reader.fields} }`;
  await labels.createMissing(labels.set.ours);
  const labelIds = labels.idsOf(labels.set.ours);
  if (!existing) {
    const input = { repositoryId: repository.id, ...content, labelIds };
    return reader.parse((await client.mutateOne({ name: 'createIssue', input, select }, payload)).issue).issue;
  }

  const { id } = existing;
  const before: GitHubMutation[] = [];
  if (!existing.listed) before.push({ name: 'addLabelsToLabelable', input: { labelableId: id, labelIds } });
  if (draft.isClosed !== (existing.closure !== null)) {
    before.push({ name: draft.isClosed ? 'closeIssue' : 'reopenIssue', input: { issueId: id } });
  }
  const results = await client.mutateFresh(before.length + 1, async () => {
    const [fresh] = await reader.byIds([id]);
    if (!fresh || hasChanged(existing, fresh.issue)) return [];
    return [...before, { name: 'updateIssue', input: { id, ...content }, select }];
  });
  for (const { error } of results) if (error) throw error;
  const last = results.at(-1);
  return last ? reader.parse(checked(payload, last.data).issue).issue : null;
}

/** Each edit comes with the whole text, so pages are small. */
const EDITS = `query Edits($id: ID!, $after: String) {
  node(id: $id) { ... on Issue {
    author { __typename login }
    editor { __typename login }
    userContentEdits(first: 20, after: $after) {
      nodes { diff editor { __typename login } }
      pageInfo { hasNextPage endCursor }
    }
  } }
}`;

const edits = nodesOf(z.object({ diff: z.string().nullable(), editor: actor }));
const editsPage = z.object({
  node: z.object({
    author: actor,
    editor: actor,
    userContentEdits: z.looseObject({ pageInfo }).transform((page) => ({ ...page, edits: checked(edits, page) })),
  }),
});

/** Who has written the body since we did, or ever if we never have. Null stands for an account that has been deleted. */
async function editorsSinceOurWrite({ client, repository }: GitHubContext, { id }: Issue) {
  const editors: z.infer<typeof actor>[] = [];
  const variables = { id, after: null as string | null };
  for (;;) {
    const { node } = await client.query(EDITS, variables, editsPage);
    if (variables.after === null && node.editor) editors.push(node.editor);
    // Newest first. The token may be a person's own, so an edit under our name that holds a tick is theirs.
    for (const { diff, editor } of node.userContentEdits.edits) {
      if (editor && isViewer(editor, repository) && ticksIn(diff ?? '').length === 0) return editors;
      editors.push(editor);
    }
    const { hasNextPage, endCursor } = node.userContentEdits.pageInfo;
    if (!hasNextPage || endCursor === null || endCursor === variables.after) return [...editors, node.author];
    variables.after = endCursor;
  }
}

/** Another app does not count: it may edit on anyone's behalf. Nor does someone whose access the token may not ask for. */
export async function outsideEditors(context: GitHubContext, dashboard: Issue): Promise<string[]> {
  const { client, repository } = context;
  const others = (await editorsSinceOurWrite(context, dashboard)).filter(
    (each) => !each || !isViewer(each, repository),
  );
  const trust = new MarkerTrust(client, repository);
  await trust.lookUp(others.flatMap((each) => (each?.__typename === 'User' ? each.login : [])));
  const outsiders = others.filter((each) => each?.__typename !== 'User' || !trust.mayWrite(each.login));
  return [...new Set(outsiders.map((each) => each?.login ?? 'a deleted account'))];
}
