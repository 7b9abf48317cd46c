import { groupBy } from '../model/group.js';
import { type Issue, markerOf } from '../model/issue.js';
import type { IssueLink } from '../model/item.js';
import type { Cause, LoggedChange, LoggedWrite } from '../model/logged-change.js';
import { emptyResult } from '../model/run.js';
import type { Tracker } from '../model/tracker.js';
import { type Action, type Decision, type Step } from '../reconcile/step.js';
import { decideUndo, reversalOf, type UndoAction } from '../reconcile/undo.js';
import { ChangeLog } from '../state/change-log.js';
import { CLOCK_SKEW_MS } from './apply/creates.js';
import type { Run } from './handlers.js';
import { isAbout } from './history.js';
import { configuredOrCentral } from './open-project.js';
import { type SyncDeps, takeOver } from './plan/context.js';
import type { Project } from './project.js';

export interface UndoPlan {
  steps: Step[];
  findings: NonNullable<Decision['findings']>;
  /** By item key. */
  issues: Record<string, IssueLink>;
}

/** The changes that a run made to one project, or to one item of it. */
export async function changesToUndo({ ledger }: SyncDeps, runId: string, project: Project, item?: string) {
  const changes = await new ChangeLog(ledger).changesOf({ run: runId, project: project.ref });
  return changes.filter((change) => (change.type === 'create' || change.writes.length > 0) && isAbout(change, item));
}

/** A create whose answer was lost has no issue in the log. Its marker tells which one it made, if any. */
async function withLostCreates(changes: readonly LoggedChange[], project: string, tracker: Tracker) {
  const lost = changes.filter(({ issue, outcome }) => issue === null && outcome === 'unconfirmed');
  const [first] = lost;
  const recent = first ? await tracker.listAll({ createdSince: new Date(first.at - CLOCK_SKEW_MS).toISOString() }) : [];
  const isMadeBy = (issue: Issue, { item, at }: LoggedChange) => {
    const marker = markerOf(issue);
    const isSameItem = marker?.project === project && marker.key === item.key && marker.title === item.title;
    return isSameItem && Math.abs(Date.parse(issue.createdAt) - at) < CLOCK_SKEW_MS;
  };
  return changes.flatMap((change) => {
    const issue = change.issue ?? (lost.includes(change) ? recent.findLast((each) => isMadeBy(each, change)) : null);
    return issue ? { ...change, issue } : [];
  });
}

/** A run may write a field twice, when a job is retried: what counts is the first old value and the last new one. */
function netWrites(changes: readonly LoggedChange[]): LoggedWrite[] {
  const byField = groupBy(
    changes.flatMap(({ writes }) => writes),
    ({ trackerField }) => trackerField,
  );
  return [...byField.values()].map((all) => ({ ...(all.at(-1) ?? all[0]), from: all[0].from }));
}

function causeOf(runId: string, action: Pick<UndoAction, 'writes'>, { entry }: Project): Cause {
  const reason = `Run ${runId} was undone.`;
  const changesState = action.writes.some(({ trackerField }) => trackerField === 'state');
  return {
    reason,
    commit: null,
    line: null,
    comment: entry.comments && changesState ? `Putting this back. ${reason}` : undefined,
  };
}

/** The steps that take `changes` of run `runId` back. It reads the tracker, and no document. */
export async function planUndo(
  runId: string,
  changes: readonly LoggedChange[],
  project: Project,
  tracker: Tracker,
): Promise<UndoPlan> {
  const { id } = project.ref;
  const { trackerFields } = await tracker.describe();
  const byIssue = groupBy(await withLostCreates(changes, id, tracker), ({ issue }) => issue.id);
  const issues = new Map((await tracker.read([...byIssue.keys()])).map((issue) => [issue.id, issue]));
  const undos = [...byIssue].map(([issue, own]) => {
    const create = own.find(({ type }) => type === 'create');
    const stated = create?.writes.find(({ trackerField }) => trackerField === 'state')?.stated ?? 'open';
    const writes = create ? [] : netWrites(own);
    const cause = causeOf(runId, { writes }, project);
    const retractAs = create ? String(stated) : null;
    const action: Action = { kind: 'undo', project: id, issue, item: own[0].item, retractAs, writes, cause };
    return { action, handle: own[0].issue };
  });
  const retracted = undos.flatMap(({ action }) => (action.retractAs !== null && issues.get(action.issue)) || []);
  const activity = retracted.length > 0 ? await tracker.activity(retracted) : null;
  const decisions = undos.map(({ action, handle }) =>
    decideUndo(action, handle.ref, reversalOf(action, issues.get(handle.id), trackerFields, activity?.get(handle.id))),
  );
  return {
    steps: decisions.flatMap(({ steps }) => steps ?? []),
    findings: decisions.flatMap(({ findings }) => findings ?? []),
    issues: Object.fromEntries(undos.map(({ action, handle: { ref, url } }) => [action.item.key, { ref, url }])),
  };
}

/** The plan job of `debtsync undo`. Null for a project that the run did not touch. */
export async function planUndoJob(deps: SyncDeps, run: Run, undoes: string, project: Project) {
  const changes = await changesToUndo(deps, undoes, project, run.overrides.item);
  if (changes.length === 0 || !project.tracker) return null;
  const { tracker, state } = await takeOver(deps, run, project, project.tracker);
  const configured = await configuredOrCentral(project, deps);
  const { steps, findings, issues } = await planUndo(undoes, changes, configured, tracker);
  const result = {
    ...emptyResult(project.ref.name),
    changes: steps.map(({ change }) => change),
    findings,
    departed: issues,
  };
  return { result, steps, tracker, state };
}
