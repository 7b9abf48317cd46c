import type { Claim, Closure, Issue } from '../../model/issue.js';
import { isFinished } from '../../model/item.js';
import { BLOCKERS, carried, type LinearField, valuesOf } from './fields.js';
import { dashboardIdsOf, makerOf } from './ids.js';
import { addressesOf, markerOn, ownAttachments } from './marker.js';
import type { IssueRecord } from './records.js';
import { statusOfType } from './states.js';
import type { LinearWorkspace } from './workspace.js';

/** `autoClosedAt` may be left from before a reopening. It counts only if it is this near to the latest close. */
const SAME_MOMENT_MS = 60_000;

function closureOf(record: IssueRecord): Closure | null {
  const { state, autoClosedAt } = record;
  if (!isFinished(statusOfType(state.type))) return null;
  const at = record.completedAt ?? record.canceledAt ?? record.createdAt;
  const other = record.relations.nodes.find(({ type }) => type === 'duplicate')?.relatedIssue;
  if (state.type === 'duplicate' || (state.type === 'canceled' && other)) {
    const survivor = other && {
      id: other.id,
      ref: other.identifier,
      url: other.url,
      status: statusOfType(other.state.type),
    };
    return { by: 'duplicate', at, survivor: survivor ?? null };
  }
  const isAutomatic = autoClosedAt !== null && Date.parse(autoClosedAt) > Date.parse(at) - SAME_MOMENT_MS;
  return { by: isAutomatic ? 'automation' : 'person', at };
}

function lifecycleOf({ trashed, team, archivedAt }: IssueRecord, workspace: LinearWorkspace): Issue['lifecycle'] {
  if (trashed) return 'trashed';
  if (team.id !== workspace.team.id) return 'moved';
  return archivedAt ? 'archived' : 'live';
}

/** Who made an issue that has our label and no marker. One that lacks both was detached, or is a person's. */
export function creatorOfUnmarked(record: IssueRecord, workspace: LinearWorkspace): ReturnType<typeof makerOf> {
  const { labels, options } = workspace;
  // Where Linear refused to make our label, its absence says nothing.
  const isLabelled = !labels.find(options.label) || carried(workspace, options.label, record).length > 0;
  // A team's label does not follow an issue to another team.
  return isLabelled || record.team.id !== workspace.team.id ? makerOf(record.id, workspace.scope) : 'someone else';
}

/** One with no state is known by its id: a crash came before the attachment, or else it is closed and was detached. */
function dashboardOn(record: IssueRecord, { scope }: LinearWorkspace): { claim: Claim; listed: boolean } | null {
  const attachment = ownAttachments(record).find(({ metadata }) => typeof metadata.dashboard === 'string');
  if (!attachment && !dashboardIdsOf(scope).includes(record.id)) return null;
  if (!attachment && closureOf(record)) return { claim: { kind: 'none' }, listed: false };
  const state = attachment ? String(attachment.metadata.dashboard) : null;
  return {
    claim: { kind: 'dashboard', text: record.description ?? '', state, isEdited: false },
    listed: attachment?.url.startsWith(addressesOf(scope)) ?? false,
  };
}

/** An issue in a Linear project is not offered to the documents of another. */
function isOffered(record: IssueRecord, workspace: LinearWorkspace): boolean {
  const { options, project } = workspace;
  if (project && record.project && record.project.id !== project.id) return false;
  return options.addToDebtLabel !== false && carried(workspace, options.addToDebtLabel, record).length > 0;
}

/** Only members of the workspace can attach anything, so no marker here is forged. */
export function issueOf(record: IssueRecord, workspace: LinearWorkspace, trackerFields: readonly LinearField[]): Issue {
  const found = markerOn(record, workspace.scope);
  const dashboard = found ? null : dashboardOn(record, workspace);
  const claim: Claim = found
    ? { kind: 'marked', marker: found.marker }
    : (dashboard?.claim ?? { kind: creatorOfUnmarked(record, workspace) === 'this project' ? 'orphan' : 'none' });
  const closure = closureOf(record);
  // An orphan has no baselines. But if nobody has touched it since we made it, it holds no edit to protect.
  const isUntouched = claim.kind === 'orphan' && record.updatedAt === record.createdAt;
  const asMade = isUntouched ? trackerFields.map(({ id }) => id).filter((id) => id !== BLOCKERS) : [];
  return {
    id: record.id,
    ref: record.identifier,
    url: record.url,
    createdAt: record.createdAt,
    // The creator would not tell: a personal key's owner also makes issues by hand.
    createdByUs: makerOf(record.id, workspace.scope) !== 'someone else',
    claim,
    lifecycle: lifecycleOf(record, workspace),
    closure,
    listed: (found ?? dashboard)?.listed ?? false,
    values: valuesOf(trackerFields, record),
    automated: closure?.by === 'automation' ? ['state'] : asMade,
    ...(isOffered(record, workspace) && { offer: { text: record.description ?? '', isPublic: false } }),
  };
}
