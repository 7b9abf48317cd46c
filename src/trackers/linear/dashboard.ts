import { type DashboardDraft, type DashboardIssue, hasChanged, isDashboard } from '../../model/dashboard.js';
import { ServiceError } from '../../model/errors.js';
import { asFailure, hasReason } from '../../services/linear/failures.js';
import { allNodes } from '../../services/linear/paging.js';
import { dashboardIdsOf } from './ids.js';
import { issueOf } from './issue.js';
import { addressesOf, ownAttachments } from './marker.js';
import { ATTACH, CREATE_ISSUES, DELETE_ATTACHMENT, UPDATE_ISSUE } from './mutations.js';
import type { LinearContext } from './progress.js';
import { HISTORY } from './queries.js';
import { readRecord } from './reading.js';
import type { IssueRecord } from './records.js';
import { descriptionWriter, titleOf } from './text.js';

/** Linear would make a relation of each link to an issue, so only the issue's key is left. */
const LINK_INTO_LINEAR = /(?<!\\)\[((?:\\.|[^\]\\])*)\]\(https:\/\/linear\.app\/[^\s)]*\)/g;

const contentOf = ({ workspace }: LinearContext, { title, text }: DashboardDraft) => ({
  title: titleOf(title),
  description: descriptionWriter(workspace.teamKeys)(text.replace(LINK_INTO_LINEAR, '$1')),
});

/** Returns the issue as it is with the state attached. */
async function storeState({ api, workspace }: LinearContext, record: IssueRecord, state: string): Promise<IssueRecord> {
  // `after` differs each time, so that the attachment's own time always moves: `outsideEditors` counts from it.
  const [url, metadata] = [addressesOf(workspace.scope) + record.id, { dashboard: state, after: record.updatedAt }];
  const input = { issueId: record.id, url, title: 'Written by debtsync', metadata };
  const { attachment } = await api.mutateOne(ATTACH, { input });
  // A project that was renamed has left its state at another address.
  for (const { id } of ownAttachments(record)) if (id !== attachment.id) await api.mutateOne(DELETE_ATTACHMENT, { id });
  return { ...record, attachments: { ...record.attachments, nodes: [{ id: attachment.id, url, metadata }] } };
}

/** Takes the first of the project's ids that is free, or that an earlier attempt at this same create has used. */
export async function createDashboard(linear: LinearContext, draft: DashboardDraft): Promise<IssueRecord> {
  const { api, workspace, trackerFields } = linear;
  const { team, project, workflow, labels, options, scope } = workspace;
  const labelIds = await labels.idsOf([options.label]);
  const input = { ...contentOf(linear, draft), teamId: team.id, projectId: project?.id, stateId: workflow.open.id };
  for (const id of dashboardIdsOf(scope)) {
    try {
      const [made] = (await api.mutateOne(CREATE_ISSUES, { input: { issues: [{ ...input, labelIds, id }] } })).issues;
      if (!made) throw new ServiceError('transient', "Linear's answer left out the new dashboard.");
      return await storeState(linear, made, draft.state);
    } catch (error) {
      if (!hasReason(asFailure(error), 'taken')) throw error;
    }
    const record = await readRecord(api, id);
    const issue = record && issueOf(record, workspace, trackerFields);
    if (
      issue &&
      isDashboard(issue) &&
      issue.lifecycle === 'live' &&
      (issue.claim.state ?? draft.state) === draft.state
    ) {
      return (await updateDashboard(linear, draft, issue)) ?? record;
    }
  }
  throw new ServiceError(
    'permanent',
    'The dashboard has been deleted too often to be made again. Set dashboard: false.',
  );
}

/** The state goes first: it keeps what the ticks approved, and the new description takes the ticks away. */
export async function updateDashboard(
  linear: LinearContext,
  draft: DashboardDraft,
  existing: DashboardIssue,
): Promise<IssueRecord | null> {
  const { api, workspace, trackerFields } = linear;
  const record = await readRecord(api, existing.id);
  if (!record || hasChanged(existing, issueOf(record, workspace, trackerFields))) return null;
  await storeState(linear, record, draft.state);
  const { open, done } = workspace.workflow;
  const moves = draft.isClosed !== (existing.closure !== null);
  const input = { ...contentOf(linear, draft), ...(moves && { stateId: (draft.isClosed ? done : open).id }) };
  return (await api.mutateOne(UPDATE_ISSUE, { id: record.id, input })).issue;
}

/** Linear has no read-only role. Guests, apps, integrations and suspended accounts are those who do not count. */
export async function outsideEditors({ api }: LinearContext, { id }: DashboardIssue): Promise<string[]> {
  const page = async (after: string | null) => (await api.query(HISTORY, { id, after })).issue;
  const { attachments, history } = await page(null);
  const edits = (await allNodes(history, async (after) => (await page(after)).history)).filter(
    ({ updatedDescription }) => updatedDescription,
  );
  // The key may be a person's own, so an edit under our name that came after the state may be theirs. And if a crash
  // came between the state and the description, the last text that we wrote is older than the state.
  const storedAt = attachments.nodes.find(({ url }) => url.endsWith(`/${id}`))?.updatedAt ?? '';
  const ownEdits = edits.flatMap(({ actor, updatedAt }) => (actor?.isMe ? updatedAt : []));
  const [since = ''] = [storedAt, ownEdits.sort().at(-1) ?? ''].sort();
  const editors = edits
    .filter(({ updatedAt }) => updatedAt >= since)
    .flatMap(({ actor, descriptionUpdatedBy: all }) => (all?.length ? all : [actor]));
  const outsiders = editors.filter((each) => !each || (!each.isMe && (each.guest || each.app || !each.active)));
  return [...new Set(outsiders.map((each) => each?.displayName ?? 'an integration'))];
}
