import type { ServiceError } from '../../model/errors.js';
import { type Issue, markerOf, type TrackerField } from '../../model/issue.js';
import { merge } from '../../reconcile/merge.js';
import { type IssueOrItem, typeOf } from '../../reconcile/step.js';
import { type CheckedTask, sendAmendments } from './send.js';
import { type ApplyDeps, failure, resultOf, type Task, type TaskResult } from './task.js';

/** The plan may be hours old, so the merge is made again, and writes nothing that the plan did not show. */
function recheck(task: Task<'amend'>, issue: Issue | undefined, trackerFields: readonly TrackerField[]): CheckedTask {
  const { intent, fields } = task;
  const checked = { task, subject: `amend ${task.issue} ${fields.join()}`, item: intent.identity };
  const hold = (reason: string) => ({
    ...checked,
    amendment: null,
    result: resultOf(task, 'held', issue ?? null, reason),
  });
  if (issue?.lifecycle !== 'live') return hold('Its issue was deleted, moved or archived after the plan was made.');
  if (intent.committedAt !== null && (markerOf(issue)?.committedAt ?? '') > intent.committedAt) {
    return hold('Its issue was synced from a newer commit after the plan was made.');
  }
  const owner = markerOf(issue)?.project ?? intent.project;
  if (owner !== intent.project && owner !== task.takenFrom) {
    return hold('Another project took its issue over after the plan was made.');
  }
  const merged = merge(intent, issue, trackerFields, fields);
  const unwritten = fields.filter((field) => !merged.writes.some((write) => write.field === field));
  const isOvertaken = merged.disputes.some(
    ({ trackerField }) =>
      unwritten.includes(trackerField.field) || (trackerField.id === 'state' && unwritten.length > 0),
  );
  const { result } = isOvertaken
    ? hold('Someone edited its issue after the plan was made. Their edit stays, and the next run reports it.')
    : { result: resultOf(task, 'applied', issue) };
  const amendment = merged.needed ? { issue, marker: merged.marker, writes: merged.writes } : null;
  return { ...checked, result, amendment, type: typeOf(issue, merged.writes, intent.adopted) };
}

export async function amend(tasks: readonly Task<'amend'>[], deps: ApplyDeps): Promise<TaskResult[]> {
  if (tasks.length === 0) return [];
  const { tracker } = deps;
  const { trackerFields } = await tracker.describe();
  const issues = new Map((await tracker.read(tasks.map(({ issue }) => issue))).map((issue) => [issue.id, issue]));
  return sendAmendments(
    tasks.map((task) => recheck(task, issues.get(task.issue), trackerFields)),
    deps,
  );
}

/** A link is an amendment, once the issues that this run made at its ends are known. */
export async function link(tasks: readonly Task<'link'>[], deps: ApplyDeps): Promise<TaskResult[]> {
  const ends = tasks.flatMap(({ issue, blockers }) => [issue, ...blockers]);
  const creates = await deps.state.creates.some(ends.flatMap((end) => ('key' in end ? end.key : [])));
  const idOf = (end: IssueOrItem) => ('id' in end ? end.id : creates.get(end.key)?.issue?.id);
  const ready: Task<'amend'>[] = [];
  const unmade: TaskResult[] = [];
  for (const task of tasks) {
    const issue = idOf(task.issue);
    const dependsOn = task.blockers.flatMap((blocker) => idOf(blocker) ?? []);
    if (issue === undefined || dependsOn.length < task.blockers.length) {
      unmade.push(resultOf(task, 'failed', null, 'An issue at one end was not made. A later run links them.'));
      continue;
    }
    const intent = { ...task.intent, values: { dependsOn } };
    ready.push({ kind: 'amend', change: task.change, cause: task.cause, issue, intent, fields: ['dependsOn'] });
  }
  return [...unmade, ...(await amend(ready, deps))];
}

/** With this in its marker, a twin that a person reopens is not closed again. */
async function recordClosing(twin: string, { tracker }: ApplyDeps): Promise<ServiceError | null> {
  const [issue] = await tracker.read([twin]);
  const marker = issue?.lifecycle === 'live' && markerOf(issue);
  if (!marker) return null;
  const baselines = { ...marker.baselines, state: { document: 'open', tracker: 'dropped' } };
  const [result] = await tracker.update([{ issue, marker: { ...marker, baselines }, writes: [] }]);
  return result?.error ?? null;
}

export async function closeTwins(tasks: readonly Task<'close-twin'>[], deps: ApplyDeps): Promise<TaskResult[]> {
  const results: TaskResult[] = [];
  for (const task of tasks) {
    const issues = await deps.tracker.read([task.twin, task.survivor]);
    const [twin, survivor] = [task.twin, task.survivor].map((id) => issues.find((issue) => issue.id === id));
    if (survivor?.lifecycle !== 'live' || survivor.closure !== null) {
      results.push(resultOf(task, 'held', null, 'The older issue was closed or deleted after the plan was made.'));
      continue;
    }
    const [subject, item] = [`duplicate ${task.twin}`, twin && markerOf(twin)];
    if (twin?.closure === null && item) {
      const close = { trackerField: 'state', field: 'status', value: 'dropped', remove: [], stated: 'open' } as const;
      await deps.log.note([{ subject, type: 'close-twin', item, issue: twin, writes: [close], cause: task.cause }]);
      await deps.checkToken();
      await deps.tracker.closeAsDuplicate(twin, survivor);
    }
    await deps.log.confirm([{ subject, error: null }]);
    const error = await recordClosing(task.twin, deps);
    results.push(error ? failure(task, survivor, error) : resultOf(task, 'applied', survivor));
  }
  return results;
}
